// A square's extreme is the extreme, down a column, of the extremes across its rows.

#include "core/kernels/morphology_math.hpp"
#include "core/planning/morphology_passes.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <class T>
__global__ void across(Plane<const T> in, Plane<T> out, MorphologyPass pass) {
  const Pixel own = own_pixel(in);
  if (!in.contains(own.y, own.x)) return;
  out.frame(own.frame)(own.y, own.x) =
      extreme_along<T>(pass, [&](int offset) { return in.frame(own.frame).nearest(own.y, own.x + offset); });
}

template <class T>
__global__ void down(Plane<const T> in, Plane<const T> original, Plane<T> out, MorphologyPass pass) {
  const Pixel own = own_pixel(in);
  if (!in.contains(own.y, own.x)) return;
  const T extreme =
      extreme_along<T>(pass, [&](int offset) { return in.frame(own.frame).nearest(own.y + offset, own.x); });
  out.frame(own.frame)(own.y, own.x) = result_of(pass, extreme, original.frame(own.frame)(own.y, own.x));
}

template <class T>
Pipeline plan_morphology(Runtime& runtime, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  const ImagePiece rows = workspace.scratch_image<T>(size);
  const auto run = [=, &runtime](MorphologyPass pass, const Surface& from, const Surface& original, const Surface& to) {
    launch(runtime, across<T>, pixel_grid(size), plane_of<const T>(from), plane_of<T>(rows.surface()), pass);
    launch(runtime, down<T>, pixel_grid(size), plane_of<const T>(rows.surface()), plane_of<const T>(original),
           plane_of<T>(to), pass);
  };
  return in_passes(morphology, size, workspace, run);
}

}  // namespace

Implementations plain_morphology() { return implement(AMASIA_FOR_ALL_LEVELS(plan_morphology)); }

}  // namespace amasia::cuda

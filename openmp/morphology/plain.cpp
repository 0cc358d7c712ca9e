// A square's extreme is the extreme, down a column, of the extremes across its rows.

#include "core/kernels/morphology_math.hpp"
#include "core/planning/morphology_passes.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <class T>
void filter(MorphologyPass pass, BatchView<const T> in, BatchView<T> rows, BatchView<const T> original,
            BatchView<T> out, int threads) {
  const Size size = in.size.frame;
  for_each_pixel(in.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
    rows.frame(frame)(y, x) =
        extreme_along<T>(pass, [&](int offset) { return in.frame(frame)(y, nearest(x, offset, size.cols)); });
  });
  for_each_pixel(in.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
    const T extreme =
        extreme_along<T>(pass, [&](int offset) { return rows.frame(frame)(nearest(y, offset, size.rows), x); });
    out.frame(frame)(y, x) = result_of(pass, extreme, original.frame(frame)(y, x));
  });
}

template <class T>
Pipeline plan_morphology(Runtime& runtime, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  const auto run = [rows = workspace.scratch_image<T>(size), threads = runtime.team().threads](
                       MorphologyPass pass, const Surface& from, const Surface& original, const Surface& to) {
    filter(pass, batch_of<const T>(from), batch_of<T>(rows.surface()), batch_of<const T>(original), batch_of<T>(to),
           threads);
  };
  return in_passes(morphology, size, workspace, run);
}

}  // namespace

Implementations plain_morphology() { return implement(AMASIA_FOR_ALL_LEVELS(plan_morphology)); }

}  // namespace amasia::openmp

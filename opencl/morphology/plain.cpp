#include "core/planning/morphology_passes.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_morphology(Runtime& runtime, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  const Program program = runtime.compile(with_type<T>({{"runtime/keys.cl", "morphology/plain.cl"}}));
  const ImagePiece rows = workspace.scratch_image<T>(size);
  const auto run = [rows, pixels = program.pixels(size), across = program.kernel("across"),
                    down = program.kernel("down")](MorphologyPass pass, const Surface& from, const Surface& original,
                                                   const Surface& to) {
    across(pixels, from, rows, pass);
    down(pixels, rows, original, to, pass);
  };
  return in_passes(morphology, size, workspace, run);
}

}  // namespace

Implementations plain_morphology() { return implement(AMASIA_FOR_ALL_LEVELS(plan_morphology)); }

}  // namespace amasia::opencl

#include "amasia/label.hpp"
#include "core/kernels/label_math.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_label(Runtime& runtime, const Label& label, BatchOf<T> size, Workspace& workspace) {
  const float threshold = threshold_as<T>(label.threshold);
  // A rank is a byte, so a group must not pass 256.
  const Program program =
      runtime.compile(with_type<T>({{"runtime/forest.cl", "label/sums.cl", "label/plain.cl"}, {}, 256}));
  const auto segments = static_cast<cl_uint>(ceil_div(size.frame.pixels(), program.group()));
  const auto parents = workspace.scratch<std::uint32_t>(size.pixels());
  const auto ranks = workspace.scratch<std::uint8_t>(size.pixels());
  const auto totals = workspace.scratch<std::uint32_t>(size.frames * segments);
  const Range pixels = program.pixels(size);

  const auto components = [=, plant = program.kernel("plant"), join = program.kernel("join")](const Operands& images) {
    plant(pixels, images.input(), parents);
    join(pixels, images.input(), threshold, label.connectivity, parents);
  };
  const auto numbering = [=, rank = program.kernel("rank_roots"),
                          sum = program.kernel("sum_segments")](const Operands& images) {
    rank(program.groups(segments, size.frames), images.input(), threshold, parents, ranks, totals);
    sum(program.groups(size.frames), totals, segments, images.output_if_any(1));
  };
  const auto labels = [=, write = program.kernel("write_labels")](const Operands& images) {
    write(pixels, images.input(), threshold, parents, ranks, totals, segments, images.output());
  };
  return {{"components", components}, {"numbering", numbering}, {"labels", labels}};
}

}  // namespace

Implementations plain_label() { return implement(AMASIA_FOR_ALL_LEVELS(plan_label)); }

}  // namespace amasia::opencl

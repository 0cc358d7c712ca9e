#include "opencl/otsu/levels.hpp"

namespace amasia::opencl {
namespace {

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  const Program program = runtime.compile(with_type<T>({{"otsu/plain.cl"}}));
  const auto mask = [program, write = program.kernel("write_mask")](const Surface& input, const Surface& levels,
                                                                    const Surface& output) {
    write(program.pixels(input.batch_size()), input, levels, output);
  };
  return otsu_stages(runtime, Variant::plain, size, workspace, level_finder<T>(runtime), mask);
}

}  // namespace

Implementations plain_otsu() { return implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>); }

}  // namespace amasia::opencl

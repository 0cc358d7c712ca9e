#include "openmp/otsu/levels.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  const auto mask = [threads = runtime.team().threads](const Surface& input, const Surface& found,
                                                       const Surface& output) {
    const auto in = batch_of<const T>(input);
    const auto levels = batch_of<const T>(found);
    const auto out = batch_of<std::uint8_t>(output);
    for_each_pixel(in.size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
      out.frame(frame)(y, x) = in.frame(frame)(y, x) > *levels.frame(frame).data ? 255 : 0;
    });
  };
  return otsu_stages(runtime, Variant::plain, size, workspace, level_finder<T>(runtime.team()), mask);
}

}  // namespace

Implementations plain_otsu() { return implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>); }

}  // namespace amasia::openmp

#include "amasia/histeq.hpp"
#include "openmp/histeq/table.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

void histogram(ImageView<const std::uint8_t> in, std::uint32_t* counts, int threads) {
  std::fill_n(counts, kLevels, 0);
#pragma omp parallel for num_threads(threads) reduction(+ : counts[ : kLevels])
  for (std::size_t y = 0; y < in.size.rows; ++y) {
    for (std::size_t x = 0; x < in.size.cols; ++x) ++counts[in(y, x)];
  }
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, Size /*size*/) {
  return {{"histogram", [threads = runtime.team().threads](const Operands& images) {
             histogram(view_of<const std::uint8_t>(images.input), view_of<std::uint32_t>(images.output).data, threads);
           }}};
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, Size size) {
  const int threads = runtime.team().threads;
  const auto counts = runtime.allocate_array<std::uint32_t>(kLevels);
  const auto count = [=](const Operands& images) {
    histogram(view_of<const std::uint8_t>(images.input), counts.get(), threads);
  };
  const auto map = [=](const Operands& images) {
    const Table table = build_table(counts.get(), size.pixels());
    const auto in = view_of<const std::uint8_t>(images.input);
    const auto out = view_of<std::uint8_t>(images.output);
    for_each_pixel(size, threads,
                   [in, out, entries = table.data()](std::size_t y, std::size_t x) { out(y, x) = entries[in(y, x)]; });
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace

Implementations plain_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::openmp

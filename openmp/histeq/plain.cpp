#include <array>

#include "amasia/histeq.hpp"
#include "core/kernels/histeq_math.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

using Table = std::array<std::uint8_t, kLevels>;

Table build_table(const std::uint32_t* counts, std::size_t pixels) {
  Table table{};
  std::uint32_t up_to = 0;
  std::uint32_t lowest = 0;
  for (unsigned level = 0; level < kLevels; ++level) {
    up_to += counts[level];
    if (lowest == 0) lowest = up_to;
    table[level] = equalized(level, up_to, lowest, static_cast<std::uint32_t>(pixels));
  }
  return table;
}

/// Each thread counts in bins of its own, and adds them to the frame's.
void histogram(BatchView<const std::uint8_t> input, BatchView<std::uint32_t> counts, Team team) {
  for_each_pixel(counts.size, team.threads,
                 [=](std::size_t frame, std::size_t, std::size_t level) { counts.frame(frame)(0, level) = 0; });
  team.share_rows(input.size.frames, input.size.frame.rows, [=](std::size_t frame, Band rows) {
    const auto in = input.frame(frame);
    std::array<std::uint32_t, kLevels> bins{};
    for (std::size_t y = rows.begin; y < rows.end; ++y) {
      for (std::size_t x = 0; x < in.size.cols; ++x) ++bins[in(y, x)];
    }
    std::uint32_t* total = counts.frame(frame).data;
    for (std::size_t level = 0; level < kLevels; ++level) {
      if (bins[level] == 0) continue;
#pragma omp atomic
      total[level] += bins[level];
    }
  });
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize /*size*/) {
  return {{"histogram", [team = runtime.team()](const Operands& images) {
             histogram(batch_of<const std::uint8_t>(images.input()), batch_of<std::uint32_t>(images.output()), team);
           }}};
}

Pipeline plan_word_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchOf<std::uint16_t> size) {
  return {{"histogram", [size, threads = runtime.team().threads](const Operands& images) {
             const auto in = batch_of<const std::uint16_t>(images.input());
             const auto counts = batch_of<std::uint32_t>(images.output());
             for_each_pixel(counts.size, threads, [=](std::size_t frame, std::size_t, std::size_t level) {
               counts.frame(frame)(0, level) = 0;
             });
             for_each_pixel(size, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
               std::uint32_t& count = counts.frame(frame)(0, in.frame(frame)(y, x));
#pragma omp atomic
               ++count;
             });
           }}};
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, BatchSize size, Workspace& workspace) {
  const Team team = runtime.team();
  const ImagePiece counts = workspace.scratch_image<std::uint32_t>({size.frames, {1, kLevels}});
  const auto count = [=](const Operands& images) {
    histogram(batch_of<const std::uint8_t>(images.input()), batch_of<std::uint32_t>(counts.surface()), team);
  };
  const auto map = [=](const Operands& images) {
    team.share_rows(size.frames, size.frame.rows, [&](std::size_t frame, Band rows) {
      const Table table = build_table(batch_of<std::uint32_t>(counts.surface()).frame(frame).data, size.frame.pixels());
      const auto in = batch_of<const std::uint8_t>(images.input()).frame(frame);
      const auto out = batch_of<std::uint8_t>(images.output()).frame(frame);
      for (std::size_t y = rows.begin; y < rows.end; ++y) {
        for (std::size_t x = 0; x < in.size.cols; ++x) out(y, x) = table[in(y, x)];
      }
    });
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace

Implementations plain_histeq() { return implement(plan_histeq, plan_histogram, plan_word_histogram); }

}  // namespace amasia::openmp

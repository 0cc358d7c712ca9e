// The histogram of 16-bit samples. A thread counts a whole frame straight into its output, or a band of one into bins
// of its own. Bound by the increments.

#include "openmp/histeq/words.hpp"

#include <algorithm>

namespace amasia::openmp {
namespace {

constexpr std::size_t kWordLevels = 1 << 16;

void count_rows(ImageView<const std::uint16_t> in, Band rows, std::uint32_t* counts) {
  std::fill_n(counts, kWordLevels, 0);
  for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); ++y) {
    const std::uint16_t* row = in.row(y);
    for (std::size_t x = 0; x < in.size.cols; ++x) ++counts[row[x]];
  }
}

}  // namespace

Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchOf<std::uint16_t> size,
                              Workspace& workspace) {
  const Team team = runtime.team();
  // A band must be worth the clearing and the adding of its bins.
  const std::size_t bands = std::min(team.bands_in(size.frame.pixels(), 2 * kWordLevels), size.frame.rows);
  const std::size_t whole = bands == 1 ? size.frames : team.whole_frames(size);
  const auto bins = workspace.scratch<std::uint32_t>(whole < size.frames ? bands * kWordLevels : 0);
  return {{"histogram", [=](const Operands& images) {
             const auto in = batch_of<const std::uint16_t>(images.input());
             const auto out = batch_of<std::uint32_t>(images.output());
             team.share_frames(whole, [&](std::size_t frame, std::size_t /*thread*/) {
               count_rows(in.frame(frame), {0, size.frame.rows}, out.frame(frame).data);
             });
             for (std::size_t frame = whole; frame < size.frames; ++frame) {
               team.share_frames(bands, [&](std::size_t band, std::size_t /*thread*/) {
                 count_rows(in.frame(frame), Band::part_of(size.frame.rows, band, bands),
                            bins.get() + band * kWordLevels);
               });
               team.share(kWordLevels, [&, counts = out.frame(frame).data](Band levels) {
                 std::fill(counts + levels.begin, counts + levels.end, 0);
                 for (std::size_t band = 0; band < bands; ++band) {
                   const std::uint32_t* own = bins.get() + band * kWordLevels;
                   for (std::size_t level = levels.begin; level < levels.end; ++level) counts[level] += own[level];
                 }
               });
             }
           }}};
}

}  // namespace amasia::openmp

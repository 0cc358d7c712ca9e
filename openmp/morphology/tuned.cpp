// A thread streams down a strip, a row at a time. The way down is van Herk's: in a block of as many rows as a window, a
// window is a suffix of the rows so far and a prefix of those to come. The way across widens the span of the extremes
// fourfold with each pass over the row. A second pass takes the first one's rows from a ring, so the image is read and
// written once. Bound by memory, and then by the caches.

#include <algorithm>

#include "core/planning/morphology_passes.hpp"
#include "openmp/morphology/narrow.hpp"
#include "openmp/morphology/rows.hpp"
#include "openmp/runtime/bulk.hpp"
#include "openmp/runtime/thread_rooms.hpp"

namespace amasia::openmp {
namespace {

/// One erosion or dilation of a strip, whose own borders it replicates.
template <class T>
class RowFilter {
 public:
  /// Its room has so many rows of `pitch` samples.
  static std::size_t room_rows(std::size_t reach) { return 2 * reach + 4; }
  /// A row in the room has this much to spare on either side.
  static std::size_t margin(std::size_t reach) { return round_up(reach, kLine) + kLine; }

  RowFilter(const RowKernels<T>& kernels, std::size_t reach, T* room, std::size_t pitch, std::size_t cols,
            std::size_t first_row)
      : kernels_(kernels),
        reach_(reach),
        side_(2 * reach + 1),
        room_(room + margin(reach)),
        pitch_(pitch),
        cols_(cols),
        y_(first_row) {}

  /// Gives `count` pixels of the next row, from column `left` on. `source(y)` is a row of the input, and none
  /// is wanted again once it is further back than a window.
  template <class Source>
  void next(const Source& source, std::size_t left, std::size_t count, T* to, bool stream) {
    T* line = row(side_ + 1);
    down(source, line);
    std::fill_n(line - reach_, reach_, line[0]);
    std::fill_n(line + cols_, reach_, line[cols_ - 1]);
    const std::array spares{row(side_ + 2) - margin(reach_), line - margin(reach_)};
    extremes_along(kernels_, {line + left - reach_, 1, side_}, count, spares, to, stream);
    ++y_;
  }

 private:
  static constexpr std::size_t kLine = kCacheLine / sizeof(T);
  static constexpr std::size_t kMostRows = RowKernels<T>::kMostRows;

  [[nodiscard]] T* row(std::size_t index) const { return room_ + index * pitch_; }

  template <class Source>
  void down(const Source& source, T* line) {
    const auto window_row = [&](std::size_t index) { return source(static_cast<std::ptrdiff_t>(y_ + index - reach_)); };
    if (side_ <= kMostRows) {
      typename RowKernels<T>::Rows rows{};
      for (std::size_t i = 0; i < side_; ++i) rows[i] = window_row(i);
      kernels_.combine[side_ - 1](rows, line, cols_, false);
      return;
    }
    const T* last = window_row(side_ - 1);
    if (in_block_ == 0) {
      // Row i of the room is the suffix from the window's row i on. The last starts as the block's prefix too.
      kernels_.combine[0]({last}, row(side_ - 1), cols_, false);
      kernels_.combine[0]({last}, row(side_), cols_, false);
      for (std::size_t i = side_ - 1; i-- > 0;) kernels_.combine[1]({window_row(i), row(i + 1)}, row(i), cols_, false);
    }
    kernels_.advance(last, source.ahead_of(last), row(side_), row(in_block_), line, cols_);
    in_block_ = (in_block_ + 1) % side_;
  }

  const RowKernels<T>& kernels_;
  std::size_t reach_;
  std::size_t side_;
  T* room_;
  std::size_t pitch_;
  std::size_t cols_;
  std::size_t y_;
  std::size_t in_block_ = 0;
};

std::size_t nearest_row(std::ptrdiff_t y, std::size_t rows) {
  return std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(y, 0)), rows - 1);
}

template <class T>
struct ImageRows {
  ImageView<const T> image;

  const T* operator()(std::ptrdiff_t y) const { return image.row(nearest_row(y, image.size.rows)); }
  const T* ahead_of(const T* row) const { return row + prefetch_distance(image); }
};

/// A filter's rows, which it makes as they are asked for.
template <class T>
struct FilteredRows {
  RowFilter<T>& filter;
  ImageRows<T> input;
  ImageView<T> ring;
  std::size_t& next;

  const T* operator()(std::ptrdiff_t y) const {
    const std::size_t wanted = nearest_row(y, input.image.size.rows);
    for (; next <= wanted; ++next) filter.next(input, 0, ring.size.cols, ring.row(next % ring.size.rows), false);
    return ring.row(wanted % ring.size.rows);
  }
  const T* ahead_of(const T* row) const { return row; }
};

template <class T>
class StripFilters {
 public:
  StripFilters(const Morphology& morphology, std::size_t cols, bool stream)
      : passes_(passes_of(morphology)), reach_(static_cast<std::size_t>(passes_.front().reach)), stream_(stream) {
    for (const MorphologyPass pass : passes_) kernels_.push_back(row_kernels<T>(pass.flip != 0));
    // The room should stay in the second-level cache, but a strip must be worth its margins.
    constexpr std::size_t kRoomBytes = 400 << 10;
    const std::size_t widest =
        std::clamp<std::size_t>(kRoomBytes / sizeof(T) / room_rows(), 8 * halo() + 256, 8192 / sizeof(T) + 8 * halo());
    strip_cols_ = round_up(ceil_div(cols, ceil_div(cols, widest)), kCacheLine);
    pitch_ = round_up(std::min(cols, strip_cols_ + 2 * halo()), kCacheLine) + 2 * RowFilter<T>::margin(reach_);
  }

  [[nodiscard]] std::size_t room_bytes() const { return room_rows() * pitch_ * sizeof(T); }

  void run(ImageView<const T> in, ImageView<T> out, Band rows, T* room) const {
    for (std::size_t x = 0; x < in.size.cols; x += strip_cols_) {
      const std::size_t left = std::min(x, halo());
      const std::size_t count = std::min(strip_cols_, in.size.cols - x);
      const std::size_t cols = left + std::min(count + halo(), in.size.cols - x);
      filter_strip({{in.data + x - left, {in.size.rows, cols}, in.stride}}, left,
                   {out.data + x, {out.size.rows, count}, out.stride}, rows, room);
    }
    end_streaming();
  }

 private:
  [[nodiscard]] std::size_t halo() const { return passes_.size() * reach_; }
  /// Two filters have a ring between them, which takes as many rows as each.
  [[nodiscard]] std::size_t room_rows() const { return (2 * passes_.size() - 1) * RowFilter<T>::room_rows(reach_); }

  /// The output's first column is column `left` of the input.
  void filter_strip(ImageRows<T> in, std::size_t left, ImageView<T> out, Band rows, T* room) const {
    const std::size_t cols = in.image.size.cols;
    const std::size_t count = out.size.cols;
    RowFilter<T> last(kernels_.back(), reach_, room, pitch_, cols, rows.begin);
    if (passes_.size() == 1) {
      for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); ++y)
        last.next(in, left, count, out.row(y), stream_);
      return;
    }
    const std::size_t part = RowFilter<T>::room_rows(reach_) * pitch_;
    std::size_t next = rows.begin - std::min(rows.begin, reach_);
    RowFilter<T> first(kernels_.front(), reach_, room + part, pitch_, cols, next);
    const FilteredRows<T> between{first, in, {room + 2 * part, {2 * reach_ + 1, cols}, pitch_}, next};
    T* extremes = room + 3 * part - pitch_;
    const bool subtracts = passes_.back().subtracts != 0;
    for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); ++y) {
      last.next(between, left, count, subtracts ? extremes : out.row(y), stream_ && !subtracts);
      if (!subtracts) continue;
      typename RowKernels<T>::Rows operands{extremes, in.image.row(y) + left};
      if (passes_.back().flip != 0) std::swap(operands[0], operands[1]);
      kernels_.back().subtract(operands, out.row(y), count, stream_);
    }
  }

  std::vector<MorphologyPass> passes_;
  std::vector<RowKernels<T>> kernels_;
  std::size_t reach_;
  bool stream_;
  std::size_t strip_cols_ = 0;
  std::size_t pitch_ = 0;
};

template <class T>
Pipeline plan_morphology(Runtime& runtime, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  const Team team = runtime.team();
  if (size.frame.cols * sizeof(T) <= kWidestNarrowRow) return narrow_morphology(team, morphology, size, workspace);
  const StripFilters<T> filters(morphology, size.frame.cols, runtime.should_stream(size.pixels() * sizeof(T)));
  const ThreadRooms rooms(workspace, team, size.frames * size.frame.rows, filters.room_bytes());
  return {{"morphology", [=](const Operands& images) {
             const auto in = batch_of<const T>(images.input());
             const auto out = batch_of<T>(images.output());
             team.share_rows(size.frames, size.frame.rows, [&](std::size_t frame, Band rows) {
               filters.run(in.frame(frame), out.frame(frame), rows, static_cast<T*>(rooms.of(rows)));
             });
           }}};
}

}  // namespace

Implementations tuned_morphology() { return vectorized(implement(AMASIA_FOR_ALL_LEVELS(plan_morphology))); }

}  // namespace amasia::openmp

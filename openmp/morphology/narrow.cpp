// For narrow frames. A band is copied with its replicated borders, and then counts as one long row, in which the way
// down is a step of its width.

#include "openmp/morphology/narrow.hpp"

#include <cstring>
#include <functional>

#include "core/planning/morphology_passes.hpp"
#include "openmp/morphology/rows.hpp"
#include "openmp/runtime/pixels.hpp"
#include "openmp/runtime/thread_rooms.hpp"

namespace amasia::openmp {
namespace {

template <class T>
class BandFilter {
 public:
  BandFilter(int reach, Size frame)
      : down_(std::min(static_cast<std::size_t>(reach), frame.rows - 1)),
        across_(std::min(static_cast<std::size_t>(reach), frame.cols - 1)),
        pitch_(frame.cols + 2 * across_),
        tallest_(std::min(frame.rows, std::max(8 * down_, ceil_div(kBandBytes / sizeof(T), pitch_)))),
        part_(round_up((tallest_ + 2 * down_) * pitch_ + kFilled, kCacheLine)) {}

  [[nodiscard]] std::size_t room_bytes() const { return 3 * part_ * sizeof(T); }

  void run(MorphologyPass pass, const RowKernels<T>& kernels, ImageView<const T> in, ImageView<const T> original,
           ImageView<T> out, Band rows, T* room) const {
    const std::size_t cols = in.size.cols;
    T* padded = room;
    T* first = room + part_;
    T* second = first + part_;
    for (std::size_t top = rows.begin; top < rows.end && !is_interrupted(); top += tallest_) {
      const std::size_t height = std::min(tallest_, rows.end - top);
      pad(in, top, height, padded);
      extremes_along(kernels, {padded, pitch_, 2 * down_ + 1}, height * pitch_, {first, padded}, second, false);
      extremes_along(kernels, {second, 1, 2 * across_ + 1}, height * pitch_ - 2 * across_, {first, second}, padded,
                     false);
      for (std::size_t y = top; y < top + height; ++y) {
        const T* extremes = padded + (y - top) * pitch_;
        if (pass.subtracts == 0) {
          std::copy_n(extremes, cols, out.row(y));
        } else {
          const T* higher = pass.flip != 0 ? original.row(y) : extremes;
          std::transform(higher, higher + cols, pass.flip != 0 ? extremes : original.row(y), out.row(y),
                         std::minus<T>());
        }
      }
    }
  }

 private:
  static constexpr std::size_t kBandBytes = 6 << 10;
  static constexpr std::size_t kFilled = 16 / sizeof(T);

  /// It may set a few more, so that a short margin takes one store.
  static void fill_at_least(T* to, std::size_t count, T value) {
    std::array<T, kFilled> values;
    values.fill(value);
    for (std::size_t i = 0; i < count; i += kFilled) std::memcpy(to + i, values.data(), sizeof(values));
  }

  void pad(ImageView<const T> in, std::size_t top, std::size_t height, T* to) const {
    const std::size_t cols = in.size.cols;
    for (std::size_t i = 0; i < height + 2 * down_; ++i, to += pitch_) {
      const T* row = in.row(nearest(top + i, -static_cast<int>(down_), in.size.rows));
      fill_at_least(to, across_, row[0]);
      std::copy_n(row, cols, to + across_);
      fill_at_least(to + across_ + cols, across_, row[cols - 1]);
    }
  }

  std::size_t down_;  ///< the reach, as far as it finds other pixels
  std::size_t across_;
  std::size_t pitch_;
  std::size_t tallest_;
  std::size_t part_;  ///< of the room, in samples
};

}  // namespace

template <class T>
Pipeline narrow_morphology(Team team, const Morphology& morphology, BatchOf<T> size, Workspace& workspace) {
  const BandFilter<T> filter(morphology.aperture / 2, size.frame);
  const ThreadRooms rooms(workspace, team, size.frames * size.frame.rows, filter.room_bytes());
  return in_passes(morphology, size, workspace,
                   [=](MorphologyPass pass, const Surface& from, const Surface& original, const Surface& to) {
                     const RowKernels<T> kernels = row_kernels<T>(pass.flip != 0);
                     const auto in = batch_of<const T>(from);
                     const auto source = batch_of<const T>(original);
                     const auto out = batch_of<T>(to);
                     team.share_rows(size.frames, size.frame.rows, [&](std::size_t frame, Band rows) {
                       filter.run(pass, kernels, in.frame(frame), source.frame(frame), out.frame(frame), rows,
                                  static_cast<T*>(rooms.of(rows)));
                     });
                   });
}

template Pipeline narrow_morphology(Team, const Morphology&, BatchOf<std::uint8_t>, Workspace&);
template Pipeline narrow_morphology(Team, const Morphology&, BatchOf<std::uint16_t>, Workspace&);
template Pipeline narrow_morphology(Team, const Morphology&, BatchOf<float>, Workspace&);

}  // namespace amasia::openmp

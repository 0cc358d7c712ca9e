#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "amasia/image.hpp"

namespace amasia {

/// A number of frames of one size. One image is a batch of one.
struct BatchSize {
  std::size_t frames = 0;
  Size frame;

  constexpr BatchSize(std::size_t count, Size each) : frames(count), frame(each) {}
  constexpr BatchSize(Size image) : BatchSize(1, image) {}

  [[nodiscard]] constexpr std::size_t pixels() const { return frames * frame.pixels(); }
  friend constexpr bool operator==(BatchSize, BatchSize) = default;
};

/// Throws InputError unless there are from 1 to 2^24 frames, of a size that check_size() accepts.
void check_batch_size(BatchSize size);

/// Frames that somebody else owns. The strides are the distances between rows and between frames, in samples.
template <class T>
struct BatchView {
  T* data;
  BatchSize size;
  std::size_t stride;
  std::size_t frame_stride;

  constexpr BatchView(T* first, BatchSize frames, std::size_t between_rows, std::size_t between_frames)
      : data(first), size(frames), stride(between_rows), frame_stride(between_frames) {}

  [[nodiscard]] constexpr ImageView<T> frame(std::size_t index) const {
    return {data + index * frame_stride, size.frame, stride};
  }

  template <std::same_as<const T> Const>
  constexpr operator BatchView<Const>() const {
    return {data, size, stride, frame_stride};
  }
};

/// Move-only frames in host memory, with no gaps between their rows or between them.
template <class T>
class Batch {
 public:
  Batch() = default;

  /// The pixels start out undefined.
  explicit Batch(BatchSize size) : size_(size) {
    check_batch_size(size);
    memory_ = detail::allocate_host_memory(size.pixels() * sizeof(T));
  }

  [[nodiscard]] BatchSize size() const { return memory_ ? size_ : BatchSize(0, {}); }
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] BatchView<T> view() { return {data(), size(), size_.frame.cols, size_.frame.pixels()}; }
  [[nodiscard]] BatchView<const T> view() const { return {data(), size(), size_.frame.cols, size_.frame.pixels()}; }
  [[nodiscard]] ImageView<T> frame(std::size_t index) { return view().frame(index); }
  [[nodiscard]] ImageView<const T> frame(std::size_t index) const { return view().frame(index); }

  operator BatchView<T>() { return view(); }
  operator BatchView<const T>() const { return view(); }

 private:
  BatchSize size_{0, {}};
  detail::HostMemory memory_;
};

}  // namespace amasia

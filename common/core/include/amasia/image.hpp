#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>

#include "amasia/error.hpp"

namespace amasia {

struct Size {
  std::size_t rows = 0;
  std::size_t cols = 0;

  [[nodiscard]] constexpr std::size_t pixels() const { return rows * cols; }
  friend constexpr bool operator==(Size, Size) = default;
};

/// Throws InputError unless each side is from 1 to 2^24 and there are fewer than 2^32 pixels.
void check_size(Size size);

/// Pixels that somebody else owns. `stride` is the distance from one row to the next, in samples.
template <class T>
struct ImageView {
  T* data = nullptr;
  Size size;
  std::size_t stride = 0;

  [[nodiscard]] constexpr T* row(std::size_t y) const { return data + y * stride; }
  constexpr T& operator()(std::size_t y, std::size_t x) const { return row(y)[x]; }

  template <std::same_as<const T> Const>
  constexpr operator ImageView<Const>() const {
    return {data, size, stride};
  }
};

namespace detail {
struct FreeHostMemory {
  void operator()(void* memory) const noexcept;
};
using HostMemory = std::unique_ptr<void, FreeHostMemory>;

HostMemory allocate_host_memory(std::size_t bytes);
}  // namespace detail

/// A move-only image in host memory, with no gaps between its rows. Grey levels run from 0 to 255 in every sample type.
template <class T>
class Image {
 public:
  Image() = default;

  /// The pixels start out undefined.
  explicit Image(Size size) : size_(size) {
    check_size(size);
    memory_ = detail::allocate_host_memory(size.pixels() * sizeof(T));
  }

  [[nodiscard]] Size size() const { return memory_ ? size_ : Size{}; }
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] ImageView<T> view() { return {data(), size(), size_.cols}; }
  [[nodiscard]] ImageView<const T> view() const { return {data(), size(), size_.cols}; }

  T& operator()(std::size_t y, std::size_t x) { return data()[y * size_.cols + x]; }
  const T& operator()(std::size_t y, std::size_t x) const { return data()[y * size_.cols + x]; }

  operator ImageView<T>() { return view(); }
  operator ImageView<const T>() const { return view(); }

 private:
  Size size_;
  detail::HostMemory memory_;
};

}  // namespace amasia

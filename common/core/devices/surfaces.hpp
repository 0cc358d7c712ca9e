// Where a Surface's pixels lie.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "amasia/device.hpp"

namespace amasia {

using detail::Surface;

/// Owns an allocation. get() is the backend's own handle: an address, or a cl_mem.
using Memory = std::shared_ptr<void>;

enum class Packing : std::uint8_t {
  padded,  ///< rows start on aligned addresses
  packed,  ///< there are no gaps, as in NumPy
};

inline constexpr std::size_t kWidestLoad = 16;
inline constexpr std::size_t kBeyondAnyMemory = std::size_t{1} << 60;

/// Throws InputError unless the surface has memory, a size within the limits, and strides that suit that size.
void check_layout(const Surface& surface);

/// Rectangles that lie side by side in one image, and frames that alternate in one batch, do not overlap, although
/// their address ranges do. Both surfaces are in one buffer, or their handles are addresses.
bool overlap(const Surface& a, const Surface& b);
bool frames_overlap(const Surface& surface);

/// Whether the frames follow each other as the rows of one tall image would.
inline bool is_stacked(const Surface& surface) {
  return surface.frames == 1 || surface.frame_pitch == surface.size.rows * surface.pitch;
}

/// Whether it has no gaps at all.
inline bool is_dense(const Surface& surface) { return is_stacked(surface) && surface.pitch == surface.row_bytes(); }

/// For frames that are stacked.
inline Surface as_one_image(Surface surface) {
  surface.size.rows *= surface.frames;
  surface.frames = 1;
  return surface;
}

/// For frames that are stacked: with the padding after the last row.
inline std::size_t padded_bytes(const Surface& surface) { return surface.frames * surface.size.rows * surface.pitch; }

/// Wide loads read, and then ignore, a few bytes past such rows. Clearing a new image keeps memory checkers quiet.
inline bool is_read_past_its_rows(const Surface& surface) { return surface.row_bytes() % kWidestLoad != 0; }

/// Throws std::logic_error, since a plan checks its operands' types before any kernel sees them.
[[noreturn]] void refuse_type(SampleType held, SampleType wanted);

// These two are for backends whose handles are addresses. T is the surface's own type, or std::byte.

/// The first frame.
template <class T>
ImageView<T> view_of(const Surface& surface) {
  if (!std::is_same_v<const T, const std::byte> && surface.type != SampleType::of<T>())
    refuse_type(surface.type, SampleType::of<T>());
  void* first = static_cast<std::byte*>(surface.memory) + surface.offset;
  return {static_cast<T*>(first), surface.size, surface.pitch / sizeof(T)};
}

template <class T>
BatchView<T> batch_of(const Surface& surface) {
  const ImageView<T> first = view_of<T>(surface);
  return {first.data, surface.batch_size(), first.stride, surface.frame_pitch / sizeof(T)};
}

}  // namespace amasia

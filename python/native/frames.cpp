#include "python/native/frames.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "amasia/error.hpp"
#include "core/devices/surfaces.hpp"

namespace amasia::python {

Frames::Frames(nb::ndarray<nb::ro> array, std::size_t frame_axes, bool is_for_host)
    : array_(std::move(array)), frame_axes_(frame_axes), is_for_host_(is_for_host) {
  static constexpr std::array kKnown = {nb::device::cpu::value, nb::device::cuda_host::value, nb::device::cuda::value,
                                        nb::device::cuda_managed::value};
  if (std::ranges::count(kKnown, array_.device_type()) == 0)
    throw InputError("the array is neither on the host nor on a CUDA device: move it to one of them");
  surface_ = find_surface();
}

std::string Frames::dtype() const {
  const nb::dlpack::dtype type = array_.dtype();
  constexpr std::array kKinds = {"int", "uint", "float", "opaque", "bfloat", "complex"};
  if (type.code == static_cast<std::uint8_t>(nb::dlpack::dtype_code::Bool)) return "bool";
  return (type.code < kKinds.size() ? kKinds.at(type.code) : "float") + std::to_string(type.bits);
}

Shape Frames::shape() const { return {array_.shape_ptr(), array_.shape_ptr() + array_.ndim()}; }

std::optional<int> Frames::cuda_device() const {
  const int type = array_.device_type();
  const bool is_on_gpu = type == nb::device::cuda::value || (type == nb::device::cuda_managed::value && !is_for_host_);
  return is_on_gpu ? std::optional(array_.device_id()) : std::nullopt;
}

bool Frames::is_writable_in_place() const { return surface_ && !frames_overlap(*surface_); }

const detail::Surface& Frames::surface() const {
  if (!surface_) throw InputError("the array's rows must be contiguous, and less than 2 GiB apart");
  return *surface_;
}

std::int64_t Frames::byte_stride(std::size_t axis) const {
  return array_.shape(axis) == 1 ? 0 : array_.stride(axis) * static_cast<std::int64_t>(array_.itemsize());
}

std::optional<detail::Surface> Frames::find_surface() const {
  const std::size_t axes = array_.ndim();
  const std::size_t sample_bytes = array_.itemsize();
  if (axes < frame_axes_ || is_empty() || reinterpret_cast<std::uintptr_t>(array_.data()) % sample_bytes != 0)
    return std::nullopt;
  const std::size_t first = axes - frame_axes_;
  Size size{frame_axes_ == 1 ? 1 : array_.shape(first), 1};
  for (std::size_t axis = axes; axis-- > first + (frame_axes_ == 1 ? 0 : 1);) {
    if (array_.shape(axis) > 1 && std::cmp_not_equal(array_.stride(axis), size.cols)) return std::nullopt;
    size.cols *= array_.shape(axis);
  }
  const auto row_bytes = static_cast<std::int64_t>(size.cols * sample_bytes);
  const std::int64_t pitch = size.rows == 1 ? row_bytes : byte_stride(first);
  if (pitch < row_bytes || pitch > INT32_MAX) return std::nullopt;

  // The leading axes must count frames as one axis would.
  std::size_t frames = 1;
  std::int64_t frame_pitch = 0;
  for (std::size_t axis = first; axis-- > 0;) {
    if (array_.shape(axis) == 1) continue;
    if (frames == 1) frame_pitch = byte_stride(axis);
    if (frame_pitch < 0 || byte_stride(axis) != frame_pitch * static_cast<std::int64_t>(frames)) return std::nullopt;
    frames *= array_.shape(axis);
  }
  return detail::Surface{.memory = const_cast<void*>(array_.data()),
                         .pitch = static_cast<std::size_t>(pitch),
                         .type = {.bytes = sample_bytes},
                         .size = size,
                         .frames = frames,
                         .frame_pitch = static_cast<std::size_t>(frame_pitch)};
}

bool Frames::may_overlap(const Frames& other) const {
  if (surface_ && other.surface_) return overlap(*surface_, *other.surface_);
  std::int64_t period = 0;
  const auto extent_of = [&](const Frames& frames) {
    auto first = reinterpret_cast<std::int64_t>(frames.array_.data());
    std::int64_t end = first + static_cast<std::int64_t>(frames.array_.itemsize());
    for (std::size_t axis = 0; axis < frames.array_.ndim(); ++axis) {
      const std::int64_t stride = frames.byte_stride(axis);
      (stride < 0 ? first : end) += stride * static_cast<std::int64_t>(frames.array_.shape(axis) - 1);
      period = std::gcd(period, stride);
    }
    return std::pair(first, end);
  };
  const auto [own_first, own_end] = extent_of(*this);
  const auto [other_first, other_end] = extent_of(other);
  if (own_end <= other_first || other_end <= own_first) return false;
  if (period == 0) return true;
  // Two channels of one image lie between each other.
  const auto apart = static_cast<std::size_t>(((other_first - own_first) % period + period) % period);
  return apart < array_.itemsize() || apart + other.array_.itemsize() > static_cast<std::size_t>(period);
}

void Frames::check_as_output_of(const Frames& input) const {
  if (cuda_device() != input.cuda_device())
    throw InputError("out is on another device than the input: move one of them");
  if (is_empty()) return;
  for (std::size_t axis = 0; axis < array_.ndim(); ++axis) {
    if (array_.shape(axis) > 1 && array_.stride(axis) == 0)
      throw InputError("out is broadcast, so its pixels share memory: pass a full array");
  }
  if (may_overlap(input)) throw InputError("out overlaps the input: pass another array");
}

}  // namespace amasia::python

#include "core/devices/surfaces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "amasia/error.hpp"
#include "core/text/sample_names.hpp"

namespace amasia {
namespace {

using Distance = std::int64_t;

Distance signed_value(std::size_t value) { return static_cast<Distance>(value); }
Distance start_of(const Surface& surface) {
  return signed_value(reinterpret_cast<std::uintptr_t>(surface.memory) + surface.offset);
}
Distance frame_span(const Surface& surface) {
  return signed_value((surface.size.rows - 1) * surface.pitch + surface.row_bytes());
}

/// For a frame of `b` that starts `distance` bytes after one of `a`.
bool frames_meet(const Surface& a, const Surface& b, Distance distance) {
  const Surface& first = distance >= 0 ? a : b;
  const Surface& second = distance >= 0 ? b : a;
  if (std::abs(distance) >= frame_span(first)) return false;
  if (first.pitch != second.pitch) return true;
  const std::size_t across = static_cast<std::size_t>(std::abs(distance)) % first.pitch;
  return across < first.row_bytes() || across + second.row_bytes() > first.pitch;
}

/// Whether a frame of `a` meets a frame of `b` whose number is from `least` to `most` higher. Frames are `step` apart.
bool any_frames_meet(const Surface& a, const Surface& b, Distance step, Distance least, Distance most) {
  const Distance distance = start_of(b) - start_of(a);
  if (step == 0) return least <= most && frames_meet(a, b, distance);
  const Distance last = std::min(most, (frame_span(a) - distance) / step);
  for (Distance ahead = std::max(least, (-frame_span(b) - distance) / step); ahead <= last; ++ahead) {
    if (frames_meet(a, b, distance + ahead * step)) return true;
  }
  return false;
}

}  // namespace

void check_layout(const Surface& surface) {
  check_batch_size(surface.batch_size());
  if (surface.memory == nullptr) throw InputError("the image has no memory");
  constexpr std::size_t kLongestPitch = (std::size_t{1} << 31) - 1;
  if (surface.pitch > kLongestPitch) throw InputError("the image's rows must be less than 2 GiB apart");
  if (surface.pitch < surface.row_bytes()) {
    throw InputError(fmt::format("the image's stride, {}, is less than its {} columns",
                                 surface.pitch / surface.type.bytes, surface.size.cols));
  }
  if (surface.frame_pitch > kBeyondAnyMemory / surface.frames || surface.offset > kBeyondAnyMemory) {
    throw InputError("the frame stride or the offset reaches beyond any memory");
  }
}

bool overlap(const Surface& a, const Surface& b) {
  const Distance distance = start_of(b) - start_of(a);
  if (distance >= signed_value(a.span_bytes()) || -distance >= signed_value(b.span_bytes())) return false;
  if (a.frame_pitch != b.frame_pitch) return true;
  return any_frames_meet(a, b, signed_value(a.frame_pitch), 1 - signed_value(a.frames), signed_value(b.frames) - 1);
}

bool frames_overlap(const Surface& surface) {
  return any_frames_meet(surface, surface, signed_value(surface.frame_pitch), 1, signed_value(surface.frames) - 1);
}

void refuse_type(SampleType held, SampleType wanted) {
  throw std::logic_error(fmt::format("samples of {} were taken for {}", name_of(held), name_of(wanted)));
}

namespace detail {

Surface crop(const Surface& surface, std::size_t top, std::size_t left, Size size) {
  check_size(size);
  const Size whole = surface.size;
  if (top >= whole.rows || left >= whole.cols || size.rows > whole.rows - top || size.cols > whole.cols - left) {
    throw InputError(fmt::format("a {}x{} rectangle at row {}, column {} does not fit in the {}x{} image", size.rows,
                                 size.cols, top, left, whole.rows, whole.cols));
  }
  Surface part = surface;
  part.offset += top * surface.pitch + left * surface.type.bytes;
  part.size = size;
  return part;
}

Surface select_frames(const Surface& surface, std::size_t first, std::size_t count) {
  check_batch_size({count, surface.size});
  if (first >= surface.frames || count > surface.frames - first) {
    throw InputError(
        fmt::format("{} frames from number {} on do not fit in the batch of {}", count, first, surface.frames));
  }
  Surface part = surface;
  part.offset += first * surface.frame_pitch;
  part.frames = count;
  if (count == 1) part.frame_pitch = 0;
  return part;
}

}  // namespace detail
}  // namespace amasia

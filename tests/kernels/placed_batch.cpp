#include "tests/kernels/placed_batch.hpp"

#include <cstring>

#include "core/arithmetic.hpp"

namespace amasia::test {

std::ostream& operator<<(std::ostream& out, const Placement& placement) {
  return out << "{before " << placement.before << ", stride " << placement.stride << ", frame stride "
             << placement.frame_stride << ", after " << placement.after << "}";
}

Placement packed(BatchSize size) { return {0, size.frame.cols, size.frame.pixels(), 0}; }

Placement aligned(BatchSize size) {
  const std::size_t stride = round_up(size.frame.cols, 16);
  return {0, stride, size.frame.rows * stride, 0};
}

Placement ragged(BatchSize size) {
  const std::size_t stride = round_up(size.frame.cols, 2) + 1;
  return {3, stride, round_up(size.frame.rows * stride, 2) + 5, 0};
}

Placement random_placement(Random& random, BatchSize size, std::size_t misalignment) {
  const auto [rows, cols] = size.frame;
  Placement placement = random.one_in(3) ? aligned(size) : packed(size);
  if (random.one_in(3)) {
    placement.stride += random.between(0, 17);
    // The next frame may start in the gap after a frame's last row.
    placement.frame_stride = (rows - 1) * placement.stride + cols + random.between(0, 40);
  } else if (random.one_in(4)) {
    placement.frame_stride = placement.stride + random.pick<std::size_t>({0, 0, 1, 16});
    placement.stride = size.frames * placement.frame_stride + random.pick<std::size_t>({0, 3});
  }
  if (!random.one_in(4)) {
    placement.before = 16 * random.between(4, 7) + (random.one_in(5) ? 0 : misalignment);
    placement.after = 80;
  }
  return placement;
}

Placement overlapping_placement(Random& random, BatchSize size) {
  const std::size_t stride = size.frame.cols + random.between(0, 3);
  return {random.between(0, 15), stride, random.pick<std::size_t>({0, 1, stride, size.frame.pixels() / 2}), 0};
}

PlacedBatch::PlacedBatch(const Device& device, BatchSize size, SampleType type, Placement placement, std::uint8_t guard)
    : runtime_(*device.runtime()),
      pixels_(detail::surface_in(nullptr, placement.before, type, size, placement.stride, placement.frame_stride)),
      bytes_(pixels_.offset + pixels_.span_bytes() + placement.after * type.bytes),
      guard_(guard),
      device_(runtime_.allocate(bytes_)),
      host_(detail::allocate_host_memory(bytes_)) {
  pixels_.owner = &runtime_;
  pixels_.memory = device_.get();
  std::memset(host_.get(), guard, bytes_);
}

std::uint8_t* PlacedBatch::host_row(std::size_t frame, std::size_t y) const {
  return static_cast<std::uint8_t*>(host_.get()) + pixels_.offset + frame * pixels_.frame_pitch + y * pixels_.pitch;
}

Surface PlacedBatch::whole(void* memory) const {
  Surface surface = detail::bytes_at(memory, bytes_);
  if (memory == device_.get()) surface.owner = &runtime_;
  return surface;
}

void PlacedBatch::write_frame(std::size_t index, const void* pixels) {
  const std::size_t length = pixels_.row_bytes();
  for (std::size_t y = 0; y < pixels_.size.rows; ++y) {
    std::memcpy(host_row(index, y), static_cast<const std::uint8_t*>(pixels) + y * length, length);
  }
}

void PlacedBatch::read_frame(std::size_t index, void* pixels) const {
  const std::size_t length = pixels_.row_bytes();
  for (std::size_t y = 0; y < pixels_.size.rows; ++y) {
    std::memcpy(static_cast<std::uint8_t*>(pixels) + y * length, host_row(index, y), length);
  }
}

void PlacedBatch::upload() const {
  runtime_.queue().upload(whole(host_.get()), whole(device_.get()));
  runtime_.queue().synchronize();
}

void PlacedBatch::download() {
  runtime_.queue().download(whole(device_.get()), whole(host_.get()));
  runtime_.queue().synchronize();
}

bool PlacedBatch::device_matches_host() const {
  const detail::HostMemory now = detail::allocate_host_memory(bytes_);
  runtime_.queue().download(whole(device_.get()), whole(now.get()));
  runtime_.queue().synchronize();
  return std::memcmp(now.get(), host_.get(), bytes_) == 0;
}

bool PlacedBatch::guard_is_intact() {
  for (std::size_t frame = 0; frame < pixels_.frames; ++frame) {
    for (std::size_t y = 0; y < pixels_.size.rows; ++y) std::memset(host_row(frame, y), guard_, pixels_.row_bytes());
  }
  // Each byte equals the next. A loop, in this unoptimised file, would take minutes on the largest images.
  const auto* bytes = static_cast<const std::uint8_t*>(host_.get());
  return bytes[0] == guard_ && std::memcmp(bytes, bytes + 1, bytes_ - 1) == 0;
}

}  // namespace amasia::test

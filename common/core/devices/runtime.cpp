#include "core/devices/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"
#include "core/text/format.hpp"

namespace amasia {
namespace {

std::size_t best_pitch(std::size_t row_bytes, bool is_gpu) {
  const std::size_t line = is_gpu ? 128 : 64;
  if (row_bytes < line) return round_up(row_bytes, kWidestLoad);
  const std::size_t pitch = round_up(row_bytes, line);
  // On a CPU, rows a multiple of 4 KiB apart compete for the same few cache sets.
  return !is_gpu && pitch % 4096 == 0 ? pitch + line : pitch;
}

}  // namespace

namespace detail {

Runtime::Runtime(DeviceInfo info, Implementations implementations)
    : info_(std::move(info)), implementations_(std::move(implementations)) {}

Memory Runtime::allocate(std::size_t bytes) {
  Memory memory = allocate_memory(bytes);
  bytes_allocated_ += bytes;
  return memory;
}

std::string Runtime::describe_allocation(std::size_t bytes) const {
  return fmt::format("allocate another {} of the device's {}", format_bytes(bytes), format_bytes(info_.memory_bytes));
}

Surface Runtime::lay_out(BatchSize size, SampleType type, Packing packing) const {
  const std::size_t cols = size.frame.cols;
  const std::size_t stride =
      packing == Packing::packed ? cols : best_pitch(cols * type.bytes, info_.is_gpu) / type.bytes;
  Surface surface = surface_in(nullptr, 0, type, size, stride, size.frame.rows * stride);
  surface.owner = this;
  return surface;
}

OwnedSurface Runtime::allocate_image(BatchSize size, SampleType type, Packing packing) {
  Surface surface = lay_out(size, type, packing);
  const Memory memory = allocate(padded_bytes(surface));
  surface.memory = memory.get();
  return {nullptr, memory, surface};
}

Memory Runtime::part_of(void* memory, std::size_t offset, std::size_t /*bytes*/) const {
  return {Memory(), static_cast<std::byte*>(memory) + offset};
}

OwnedSurface allocate_surface(const std::shared_ptr<Runtime>& runtime, BatchSize size, SampleType type) {
  check_batch_size(size);
  OwnedSurface owned = runtime->allocate_image(size, type);
  owned.runtime = runtime;
  if (is_read_past_its_rows(owned.surface)) {
    // It is waited for, since the first upload may come on any queue.
    DeviceQueue& queue = runtime->queue_for_set_up();
    queue.fill(owned.memory.get(), 0, padded_bytes(owned.surface));
    queue.synchronize();
  }
  return owned;
}

OwnedSurface allocate_bytes(const std::shared_ptr<Runtime>& runtime, std::size_t count) {
  const Memory memory = runtime->allocate(std::clamp<std::size_t>(count, 1, kBeyondAnyMemory));
  OwnedSurface owned{runtime, memory, bytes_at(memory.get(), count)};
  owned.surface.owner = runtime.get();
  return owned;
}

}  // namespace detail

const std::shared_ptr<Runtime>& Device::runtime() const {
  return runtime_ ? runtime_ : throw InputError("the device has been moved from");
}

const DeviceInfo& Device::info() const { return runtime()->info(); }

void Device::synchronize() const { runtime()->queue().synchronize(); }

DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, std::optional<int> index) {
  if (!index) {
    const auto gpu = std::ranges::find_if(devices, &DeviceInfo::is_gpu);
    return gpu != devices.end() ? *gpu : devices.front();
  }
  const auto chosen = std::ranges::find(devices, *index, &DeviceInfo::index);
  if (chosen == devices.end()) {
    throw DeviceError(fmt::format("{} has no device {}: its devices are numbered from 0 to {}", devices.front().backend,
                                  *index, devices.size() - 1));
  }
  return *chosen;
}

void check_backend(const Device& device, const std::string& backend) {
  if (device.info().backend != backend) {
    throw InputError(fmt::format("this needs a device of {}, not of {}", backend, device.info().backend));
  }
}

Surface adopt(const Device& device, const std::string& backend, Surface surface) {
  check_backend(device, backend);
  check_layout(surface);
  surface.owner = device.runtime().get();
  const auto address = reinterpret_cast<std::uintptr_t>(surface.memory);
  if (surface.owner->handles_are_addresses() && address % surface.type.bytes != 0) {
    throw InputError(
        fmt::format("the image's address must be a multiple of {}, the size of its samples", surface.type.bytes));
  }
  return surface;
}

DeviceBuffer adopt_bytes(const Device& device, void* memory, std::size_t bytes,
                         Surface (*adopt)(const Device&, const Surface&)) {
  Surface all = adopt(device, detail::bytes_at(memory, 1));
  all.pitch = all.size.cols = bytes;
  return DeviceBuffer(all);
}

}  // namespace amasia

#include "core/plans/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"
#include "core/devices/runtime.hpp"

namespace amasia {

ImagePiece Workspace::image_in(Needs& needs, BatchSize size, SampleType type, Packing packing) {
  const Surface layout = runtime_.lay_out(size, type, packing);
  const bool is_cleared = &needs == &state_ || (runtime_.info().is_gpu && is_read_past_its_rows(layout));
  return {Piece<>(needs.emplace_back(padded_bytes(layout), is_cleared).place), layout};
}

void Workspace::allocate(Needs& needs) {
  for (Need& need : needs) need.place = runtime_.allocate(std::max<std::size_t>(need.bytes, 1));
  if (std::ranges::none_of(needs, [](const Need& need) { return need.is_cleared || !need.contents.empty(); })) return;
  DeviceQueue& queue = runtime_.queue_for_set_up();
  for (Need& need : needs) {
    if (need.is_cleared) queue.fill(need.place.get(), 0, need.bytes);
    if (!need.contents.empty())
      queue.upload(detail::bytes_at(need.contents.data(), need.bytes), detail::bytes_at(need.place.get(), need.bytes));
  }
  queue.synchronize();
}

void Workspace::allocate_state() { allocate(state_); }

void Workspace::allocate_scratch() {
  for (Need& need : scratch_) need.place = nullptr;
  lent_ = {};
  allocate(scratch_);
}

void Workspace::lend_scratch(const OwnedSurface& buffer) {
  const Surface& bytes = buffer.surface;
  if (bytes.owner != &runtime_) throw InputError("the scratch memory belongs to another device than the plan");
  if (!bytes.is_readable || !bytes.is_writable) throw InputError("the scratch buffer must be readable and writable");
  if (bytes.size.cols < scratch_bytes())
    throw InputError(
        fmt::format("the scratch memory has {} bytes, but the plan needs {}", bytes.size.cols, scratch_bytes()));
  const std::size_t alignment = runtime_.alignment();
  const std::size_t start = runtime_.handles_are_addresses() ? reinterpret_cast<std::uintptr_t>(bytes.memory) : 0;
  std::size_t offset = round_up(start, alignment) - start;
  for (Need& need : scratch_) need.place = nullptr;  // so that a failure leaves no mixture
  lent_ = buffer;
  for (Need& need : scratch_) {
    const std::size_t length = std::max<std::size_t>(need.bytes, 1);
    need.place = runtime_.part_of(bytes.memory, offset, length);
    offset += round_up(length, alignment);
  }
}

std::size_t Workspace::scratch_bytes() const {
  const std::size_t alignment = runtime_.alignment();
  std::size_t bytes = scratch_.empty() ? 0 : alignment;
  for (const Need& need : scratch_) bytes += round_up(std::max<std::size_t>(need.bytes, 1), alignment);
  return bytes;
}

std::size_t Workspace::own_bytes() const {
  const auto allocated = [](const Needs& needs) {
    std::size_t bytes = 0;
    for (const Need& need : needs) bytes += need.place.get() != nullptr ? need.bytes : 0;
    return bytes;
  };
  return foreign_bytes_ + allocated(state_) + (lent().memory == nullptr ? allocated(scratch_) : 0);
}

}  // namespace amasia

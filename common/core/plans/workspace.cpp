#include "core/plans/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"
#include "core/devices/runtime.hpp"

namespace amasia {

ImagePiece Workspace::zero_image(BatchSize size, SampleType type, Packing packing) {
  const Surface layout = runtime_.lay_out(size, type, packing);
  return {Piece<>(state_.emplace_back(padded_bytes(layout), true).place), layout};
}

ImagePiece Workspace::scratch_image(BatchSize size, SampleType type, Packing packing) {
  const Surface layout = runtime_.lay_out(size, type, packing);
  return {Piece<>(add_scratch(padded_bytes(layout), runtime_.info().is_gpu && is_read_past_its_rows(layout))), layout};
}

void Workspace::set_lifetime(Lifetime lifetime) {
  lifetime_ = lifetime;
  has_lifetimes_ = true;
}

// Pieces share whole rooms or nothing, since NVIDIA's OpenCL crashes on parts of a buffer that overlap. A piece takes
// the free room that is nearest to its size.
const Memory& Workspace::add_scratch(std::size_t bytes, bool is_cleared) {
  bytes = std::max<std::size_t>(bytes, 1);
  const auto misfit = [&](const Need& room) {
    const bool is_taken = std::ranges::any_of(
        room.uses, [&](Lifetime use) { return use.first <= lifetime_.last && lifetime_.first <= use.last; });
    return std::pair(is_taken, std::max(room.bytes, bytes) - std::min(room.bytes, bytes));
  };
  const auto best = std::ranges::min_element(scratch_, {}, misfit);
  Need& room = best == scratch_.end() || misfit(*best).first ? scratch_.emplace_back(bytes) : *best;
  room.bytes = std::max(room.bytes, bytes);
  room.is_cleared |= is_cleared;
  room.uses.push_back(lifetime_);
  return room.place;
}

void Workspace::place_scratch(void* buffer) {
  const std::size_t start = runtime_.handles_are_addresses() ? reinterpret_cast<std::uintptr_t>(buffer) : 0;
  std::size_t offset = round_up(start, runtime_.alignment()) - start;
  for (Need& need : scratch_) {
    need.place = runtime_.part_of(buffer, offset, need.bytes);
    offset += round_up(need.bytes, runtime_.alignment());
  }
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
  if (!has_lifetimes_ || scratch_.empty()) {
    allocate(scratch_);
    return;
  }
  arena_ = nullptr;
  Needs whole;
  whole.emplace_back(scratch_bytes(), std::ranges::any_of(scratch_, &Need::is_cleared));
  allocate(whole);
  arena_ = whole.front().place;
  place_scratch(arena_.get());
}

void Workspace::lend_scratch(const OwnedSurface& buffer) {
  const Surface& bytes = buffer.surface;
  if (bytes.owner != &runtime_) throw InputError("the scratch memory belongs to another device than the plan");
  if (!bytes.is_readable || !bytes.is_writable) throw InputError("the scratch buffer must be readable and writable");
  if (bytes.size.cols < scratch_bytes())
    throw InputError(
        fmt::format("the scratch memory has {} bytes, but the plan needs {}", bytes.size.cols, scratch_bytes()));
  for (Need& need : scratch_) need.place = nullptr;  // so that a failure leaves no mixture
  arena_ = nullptr;
  lent_ = buffer;
  place_scratch(bytes.memory);
}

std::size_t Workspace::scratch_bytes() const {
  std::size_t bytes = scratch_.empty() ? 0 : runtime_.alignment();
  for (const Need& need : scratch_) bytes += round_up(need.bytes, runtime_.alignment());
  return bytes;
}

std::size_t Workspace::needed_bytes() const {
  std::size_t bytes = foreign_bytes_ + scratch_bytes();
  for (const Need& need : state_) bytes += need.bytes;
  return bytes;
}

std::size_t Workspace::own_bytes() const {
  const auto allocated = [](const Needs& needs) {
    std::size_t bytes = 0;
    for (const Need& need : needs) bytes += need.place.get() != nullptr ? need.bytes : 0;
    return bytes;
  };
  const std::size_t scratch = arena_ ? scratch_bytes() : allocated(scratch_);
  return foreign_bytes_ + allocated(state_) + (lent().memory == nullptr ? scratch : 0);
}

}  // namespace amasia

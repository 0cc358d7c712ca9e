#include "core/devices/mirrored_table.hpp"

#include <algorithm>

#include "amasia/error.hpp"

namespace amasia {

MirroredTable::MirroredTable(Runtime& runtime, std::size_t capacity)
    : table_(detail::allocate_table({Memory(), &runtime}, SampleType::of<Object>(), capacity)),
      copy_(runtime.is_host() ? table_.memory : runtime.allocate_pinned(bytes().row_bytes())) {
  // So that the rows beyond the count hold something to download.
  if (!runtime.is_host()) runtime.queue().fill(table_.memory.get(), 0, bytes().row_bytes());
}

Surface MirroredTable::bytes() const {
  return detail::bytes_at(table_.memory.get(), table_.surface.offset + table_.surface.row_bytes());
}

void MirroredTable::download(DeviceQueue& queue, std::size_t most_rows) const {
  const std::size_t count = sizeof(TableHeader) + std::min(most_rows, capacity()) * sizeof(Object);
  if (copy_ != table_.memory)
    queue.download(detail::bytes_at(table_.memory.get(), count), detail::bytes_at(copy_.get(), count));
}

std::span<const Object> MirroredTable::rows() const {
  if (count() > capacity()) throw DeviceError("the table's length changed from run to run");
  return {reinterpret_cast<const Object*>(&header() + 1), count()};
}

}  // namespace amasia

#include "core/devices/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "core/devices/runtime.hpp"

std::size_t amasia::count_in(const TableHeader& header) {
  if (header.refused_label == 0) return header.count;
  throw InputError(fmt::format("a label goes from 0 to 2^24, or to the frame's number of pixels, but one is {}",
                               static_cast<std::int32_t>(header.refused_label)));
}

namespace amasia::detail {

OwnedSurface allocate_table(const std::shared_ptr<Runtime>& runtime, SampleType row, std::size_t capacity) {
  const std::size_t bytes = std::min(in_bytes(capacity, row.bytes), kBeyondAnyMemory);
  OwnedSurface table = allocate_bytes(runtime, kTableHeaderBytes + bytes);
  runtime->queue().fill(table.memory.get(), 0, kTableHeaderBytes);
  table.surface = {runtime.get(), table.memory.get(), kTableHeaderBytes, bytes, row, {1, capacity}};
  return table;
}

std::size_t count_of_table(const OwnedSurface& table) {
  if (!table.runtime) throw InputError("the table has been moved from");
  const Surface header{
      table.runtime.get(), table.memory.get(), 0, kTableHeaderBytes, SampleType::of<TableHeader>(), {1, 1}};
  return count_in(read_value<TableHeader>(*table.runtime, header));
}

std::size_t count_of_whole_table(const OwnedSurface& table) {
  const std::size_t count = count_of_table(table);
  if (count <= table.surface.size.cols) return count;
  throw InputError(fmt::format("there are {} rows, but the table has room for {}: run again with a larger one", count,
                               table.surface.size.cols));
}

void download_table(const OwnedSurface& table, void* rows, std::size_t count) {
  if (count == 0) return;
  const Surface to = surface_in(rows, 0, table.surface.type, Size{1, count}, count, 0);
  Surface from = table.surface;
  from.size = to.size;
  from.pitch = to.pitch;
  table.runtime->queue().download(from, to);
  table.runtime->queue().synchronize();
}

}  // namespace amasia::detail

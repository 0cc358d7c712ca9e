#pragma once

#include <span>

#include "amasia/object.h"
#include "core/devices/runtime.hpp"
#include "core/devices/tables.hpp"

namespace amasia {

/// A table of objects on a device, and its copy in pinned memory. Its count and its rows travel together, so a
/// download does not wait.
class MirroredTable {
 public:
  MirroredTable(Runtime& runtime, std::size_t capacity);

  [[nodiscard]] const Surface& on_device() const { return table_.surface; }
  [[nodiscard]] std::size_t capacity() const { return table_.surface.size.cols; }
  /// Its header and its rows.
  [[nodiscard]] Surface bytes() const;
  /// So that later downloads take no more.
  void shrink_to(std::size_t capacity) { table_.surface.size.cols = capacity; }

  /// With at most so many rows.
  void download(DeviceQueue& queue, std::size_t most_rows = SIZE_MAX) const;
  // These are of the last download. Both throw InputError if the run refused a label.
  [[nodiscard]] std::size_t count() const { return count_in(header()); }
  /// Throws DeviceError if there are more than it has room for.
  [[nodiscard]] std::span<const Object> rows() const;

 private:
  [[nodiscard]] const TableHeader& header() const { return *static_cast<const TableHeader*>(copy_.get()); }

  OwnedSurface table_;
  Memory copy_;
};

}  // namespace amasia

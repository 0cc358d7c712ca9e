#pragma once

#include <cstddef>
#include <vector>

#include "amasia/device.hpp"

namespace amasia {

namespace detail {
/// A table's surface is one row, with a sample for each of the table's rows. Its count lies this far before the first.
inline constexpr std::size_t kTableHeaderBytes = 16;

OwnedSurface allocate_table(const std::shared_ptr<Runtime>& runtime, SampleType row, std::size_t capacity);
/// Throws InputError if the run refused a label.
std::size_t count_of_table(const OwnedSurface& table);
/// Throws InputError if rows have been lost.
std::size_t count_of_whole_table(const OwnedSurface& table);
void download_table(const OwnedSurface& table, void* rows, std::size_t count);
}  // namespace detail

/// A DeviceTable, as a plan takes it.
template <class Row>
class DeviceTableView {
 public:
  explicit DeviceTableView(const detail::Surface& rows) : rows_(rows) {}

  [[nodiscard]] const detail::Surface& surface() const { return rows_; }

 private:
  detail::Surface rows_;
};

/// A shared handle to an output of unknown length, in a device's memory. A run counts all its rows, and writes as many
/// as there is room for.
template <class Row>
class DeviceTable {
 public:
  DeviceTable(const Device& device, std::size_t capacity)
      : owned_(detail::allocate_table(device.runtime(), SampleType::of<Row>(), capacity)) {}

  [[nodiscard]] std::size_t capacity() const { return owned_.surface.size.cols; }
  /// Waits for the device, and gives the last run's number of rows, which may exceed the capacity. It and
  /// download() throw InputError if the run met a label that is out of range.
  [[nodiscard]] std::size_t count() const { return detail::count_of_table(owned_); }
  /// Throws InputError if the count exceeds the capacity.
  [[nodiscard]] std::vector<Row> download() const {
    std::vector<Row> rows(detail::count_of_whole_table(owned_));
    detail::download_table(owned_, rows.data(), rows.size());
    return rows;
  }

  operator DeviceTableView<Row>() { return DeviceTableView<Row>(owned_.surface); }

 private:
  detail::OwnedSurface owned_;
};

}  // namespace amasia

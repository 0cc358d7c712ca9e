#pragma once

#include <cstdint>

#include "amasia/table.hpp"
#include "core/devices/surfaces.hpp"

namespace amasia {

/// A table as a kernel sees it, on a backend whose handles are addresses. The kernel sets the count to the number of
/// rows that there are, and writes none beyond the capacity.
template <class Row>
struct TableView {
  std::uint64_t* count;
  Row* rows;
  std::size_t capacity;
};

template <class Row>
TableView<Row> table_of(const Surface& table) {
  return {static_cast<std::uint64_t*>(table.memory), view_of<Row>(table).data, table.size.cols};
}

}  // namespace amasia

#pragma once

#include "amasia/table.hpp"
#include "core/devices/surfaces.hpp"
#include "core/shared/table_header.h"

namespace amasia {

static_assert(sizeof(TableHeader) == detail::kTableHeaderBytes);

/// A table's rows are the only samples that are no numbers.
constexpr bool is_table(SampleType type) { return type.kind == SampleType::Kind::other; }

/// A table as a kernel sees it, on a backend whose handles are addresses.
template <class Row>
struct TableView {
  TableHeader* header;
  Row* rows;
  std::size_t capacity;
};

template <class Row>
TableView<Row> table_of(const Surface& table) {
  return {static_cast<TableHeader*>(table.memory), view_of<Row>(table).data, table.size.cols};
}

/// Throws InputError if the run refused a label.
std::size_t count_in(const TableHeader& header);

}  // namespace amasia

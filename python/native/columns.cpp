#include "python/native/columns.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>

#include <functional>
#include <vector>

#include "core/operations/measure.hpp"

namespace amasia::python {

nanobind::dict columns_of(std::span<const Object> objects, bool has_intensities) {
  namespace nb = nanobind;
  // Rows are read once, a few at a time, since a large table is in no cache.
  constexpr std::size_t kRowsAtOnce = 256;
  const nb::object empty = nb::module_::import_("numpy").attr("empty");
  nb::dict columns;
  std::vector<std::function<void(std::size_t first, std::size_t end)>> fillers;
  for (const ObjectColumn& column : kObjectColumns) {
    if (column.needs_intensities && !has_intensities) continue;
    const auto add = [&]<class Member>(Member member) {
      constexpr bool kIsReal = std::is_member_function_pointer_v<Member>;
      using Number = std::conditional_t<kIsReal, double, std::int64_t>;
      const nb::object array = empty(objects.size(), kIsReal ? "float64" : "int64");
      columns[nb::cast(column.name)] = array;
      fillers.emplace_back(
          [=, numbers = nb::cast<nb::ndarray<Number>>(array).data()](std::size_t first, std::size_t end) {
            for (std::size_t i = first; i < end; ++i) numbers[i] = static_cast<Number>(std::invoke(member, objects[i]));
          });
    };
    std::visit(add, column.member);
  }
  for (std::size_t first = 0; first < objects.size(); first += kRowsAtOnce) {
    for (const auto& fill : fillers) fill(first, std::min(first + kRowsAtOnce, objects.size()));
  }
  return columns;
}

}  // namespace amasia::python

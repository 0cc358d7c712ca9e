#include "python/native/columns.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "core/operations/measure.hpp"
#include "openmp/runtime/forks.hpp"
#include "openmp/runtime/team.hpp"

namespace amasia::python {

nanobind::dict columns_of(std::span<const Object> objects, bool has_intensities, int threads) {
  namespace nb = nanobind;
  // Rows are read once, a few at a time, since a large table is in no cache.
  constexpr std::size_t kRowsAtOnce = 256;
  constexpr std::size_t kFewestRowsForThread = 4096;
  const auto is_wanted = [&](const ObjectColumn& column) { return has_intensities || !column.needs_intensities; };
  // The allocator keeps one block for the next call, where it would hand many back to the system.
  const nb::object block = nb::module_::import_("numpy").attr("empty")(
      nb::make_tuple(std::ranges::count_if(kObjectColumns, is_wanted), objects.size()), "int64");
  nb::dict columns;
  std::vector<std::function<void(std::size_t first, std::size_t end)>> fillers;
  for (const ObjectColumn& column : kObjectColumns) {
    const auto add = [&]<class Member>(Member member) {
      constexpr bool kIsReal = std::is_member_function_pointer_v<Member>;
      using Number = std::conditional_t<kIsReal, double, std::int64_t>;
      const nb::object array = block[nb::int_(fillers.size())].attr("view")(kIsReal ? "float64" : "int64");
      columns[nb::cast(column.name)] = array;
      fillers.emplace_back(
          [=, numbers = nb::cast<nb::ndarray<Number>>(array).data()](std::size_t first, std::size_t end) {
            for (std::size_t i = first; i < end; ++i) numbers[i] = static_cast<Number>(std::invoke(member, objects[i]));
          });
    };
    if (is_wanted(column)) std::visit(add, column.member);
  }
  const auto fill_band = [&](openmp::Band band) {
    for (std::size_t first = band.begin; first < band.end; first += kRowsAtOnce) {
      for (const auto& fill : fillers) fill(first, std::min(first + kRowsAtOnce, band.end));
    }
  };
  openmp::avoiding_lost_threads([&] { openmp::Team{threads}.share(objects.size(), fill_band, kFewestRowsForThread); });
  return columns;
}

}  // namespace amasia::python

#include <array>

#include "algorithms/algorithm.hpp"
#include "algorithms/sobel.hpp"
#include "algorithms/srad.hpp"
#include "core/named.hpp"

namespace amasia {

std::span<const Algorithm> algorithms() {
  static const std::array all = {
      describe_srad(),
      describe_sobel(),
  };
  return all;
}

const Algorithm& find_algorithm(std::string_view name) { return find_named(algorithms(), name, "algorithm"); }

}  // namespace amasia

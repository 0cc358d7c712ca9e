#include <fmt/format.h>

#include <algorithm>

#include "core/named.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

void check_float_levels(std::string_view algorithm, const AnyImage& input) {
  const auto& image = std::get<Image<float>>(input);
  const auto [low, high] = std::ranges::minmax(std::span(image.data(), image.size().pixels()));
  if (low < -255 || high > 510) {
    throw InputError(
        fmt::format("{} takes grey levels from -255 to 510 (-1 to 2 in a PFM file), but the input's run from {} to {}",
                    algorithm, low, high));
  }
}

const Algorithm& find_algorithm(std::string_view name) { return find_named(algorithms(), name, "algorithm"); }

}  // namespace amasia

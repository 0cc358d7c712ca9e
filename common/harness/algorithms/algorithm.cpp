#include "harness/algorithms/algorithm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/named.hpp"
#include "core/text/text.hpp"

namespace amasia {

const Algorithm& find_algorithm(std::string_view name) { return find_named(algorithms(), name, "algorithm"); }

const Algorithm& algorithm_with(std::type_index operation) {
  std::vector<std::string> names;
  for (const Algorithm& algorithm : algorithms()) {
    if (std::ranges::count(algorithm.operations, operation) > 0) return algorithm;
    names.push_back(algorithm.name);
  }
  throw InputError("that operation has no benchmark: there are " + join(names, ", "));
}

Option type_option() { return {"type", "u8|f32", "The samples (u8)"}; }

bool wants_floats(const Arguments& arguments) {
  const std::string type = given_or(arguments, "type", "u8");
  if (type != "u8" && type != "f32") throw InputError(fmt::format("type must be u8 or f32, not '{}'", type));
  return type == "f32";
}

void check_float_levels(std::string_view algorithm, const AnyImage& input) {
  const BatchView<const float> frames = input.view<const float>();
  const auto [low, high] = std::ranges::minmax(std::span(frames.data, frames.size.pixels()));
  if (low < -255 || high > 510) {
    throw InputError(
        fmt::format("{} takes grey levels from -255 to 510 (-1 to 2 in a PFM file), but the input's run from {} to {}. "
                    "--levels can scale them",
                    algorithm, low, high));
  }
}

}  // namespace amasia

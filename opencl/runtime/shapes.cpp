#include "opencl/runtime/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text/named.hpp"

namespace amasia::opencl {

void ShapeSpace::check(const WorkShape& shape) const {
  const std::span<const ShapeParameter> parameters = shape.is_for_cpu ? for_cpu : for_gpu;
  for (const auto& [given, value] : shape.values) {
    const std::vector<int>& values = find_named(parameters, given, "parameter").allowed;
    if (std::ranges::count(values, value) == 0)
      throw InputError(fmt::format("{} must be one of {}, not {}", given, fmt::join(values, ", "), value));
  }
  for (const ShapeParameter& parameter : parameters) {
    if (!shape.values.contains(parameter.name)) throw InputError(parameter.name + " is missing");
  }
  for (const auto& [rule, holds] : constraints) {
    if (!holds(shape)) throw InputError(rule);
  }
}

std::vector<WorkShape> ShapeSpace::allowed() const {
  std::vector<WorkShape> all;
  for (const bool is_for_cpu : {false, true}) {
    std::vector<WorkShape> so_far = {{is_for_cpu}};
    for (const ShapeParameter& parameter : is_for_cpu ? for_cpu : for_gpu) {
      for (const WorkShape& shorter : std::exchange(so_far, {})) {
        for (const int value : parameter.allowed) so_far.emplace_back(shorter).values[parameter.name] = value;
      }
    }
    std::ranges::copy_if(so_far, std::back_inserter(all), [&](const WorkShape& shape) {
      return std::ranges::all_of(constraints, [&](const Constraint& one) { return one.holds(shape); });
    });
  }
  return all;
}

WorkShape ShapeSpace::default_shape(bool is_for_cpu) const {
  return parse_work_shape(is_for_cpu ? "cpu " + defaults.on_cpu : "gpu " + defaults.on_gpu);
}

const ShapeSpace& find_space(const std::string& kernel) { return find_named(shape_spaces(), kernel, "kernel"); }

}  // namespace amasia::opencl

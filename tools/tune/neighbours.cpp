#include "tools/tune/neighbours.hpp"

#include <algorithm>
#include <iterator>

namespace amasia {

Neighbours::Neighbours(const ShapeChoices& choices)
    : other_default_(choices.defaults.back()), untried_(choices.allowed) {
  std::erase(untried_, choices.defaults.front());
  for (const WorkShape& shape : choices.allowed) {
    for (const auto& [name, value] : shape.values) values_[{shape.is_for_cpu, name}].insert(value);
  }
}

std::optional<int> Neighbours::distance(const WorkShape& best, const WorkShape& shape) const {
  constexpr int kOtherCode = 100;
  if (shape.is_for_cpu != best.is_for_cpu) return shape == other_default_ ? std::optional(kOtherCode) : std::nullopt;
  int changes = 0;
  int steps = 0;
  for (const auto& [name, value] : shape.values) {
    const std::set<int>& allowed = values_.at({shape.is_for_cpu, name});
    const auto [low, high] = std::minmax(value, best.values.at(name));
    changes += low != high ? 1 : 0;
    steps += static_cast<int>(std::distance(allowed.find(low), allowed.find(high)));
  }
  if (changes == 1) return steps;
  return steps == 2 ? std::optional(kOtherCode + 1) : std::nullopt;
}

std::optional<WorkShape> Neighbours::next(const WorkShape& best) {
  std::optional<WorkShape> nearest;
  std::optional<int> least;
  for (const WorkShape& shape : untried_) {
    if (const auto own = distance(best, shape); own && (!least || own < least)) least = own, nearest = shape;
  }
  if (nearest) std::erase(untried_, *nearest);
  return nearest;
}

}  // namespace amasia

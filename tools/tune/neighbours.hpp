#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/planning/work_shapes.hpp"

namespace amasia {

/// The order in which to try shapes: the nearest to the best so far come first. A step is one parameter moving to its
/// next allowed value.
///
/// 1. One step.
/// 2. Several steps of one parameter.
/// 3. The default of the other code, for GPUs or for CPUs.
/// 4. One step of each of two parameters.
class Neighbours {
 public:
  explicit Neighbours(const ShapeChoices& choices);

  /// Nothing, once all of those have been given. No shape is given twice.
  std::optional<WorkShape> next(const WorkShape& best);

 private:
  [[nodiscard]] std::optional<int> distance(const WorkShape& best, const WorkShape& shape) const;

  WorkShape other_default_;
  std::vector<WorkShape> untried_;
  std::map<std::pair<bool, std::string>, std::set<int>> values_;  ///< by code and parameter
};

}  // namespace amasia

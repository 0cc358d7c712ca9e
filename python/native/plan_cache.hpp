#pragma once

#include <list>
#include <memory>
#include <string>

#include "core/devices/mirrored_table.hpp"
#include "core/plans/any_plan.hpp"
#include "python/native/operation.hpp"
#include "python/native/places.hpp"

namespace amasia::python {

struct PlanKey {
  Operation::Key operation;
  SampleType sample;
  BatchSize size;
  int channels;
  std::string variant;
  PlaceKey place;

  friend bool operator==(const PlanKey&, const PlanKey&) = default;
};

struct CachedPlan {
  PlanKey key;
  Device device;
  AnyPlan plan;
  std::weak_ptr<void> graph;             ///< a CUDA graph that uses its memory
  std::optional<MirroredTable> table{};  ///< if that is its output

  [[nodiscard]] std::size_t bytes() const {
    return plan.workspace().own_bytes() + (table ? table->bytes().row_bytes() : 0);
  }
};

/// A list, so that a plan moves between owners without allocating.
using Plans = std::list<CachedPlan>;

/// The plans that no call is using. A call takes its plan out, so two threads never share one. The GIL guards it, and
/// that also keeps it whole across a fork. Freeing device memory may wait, so the plans to drop go to the caller.
class PlanCache {
 public:
  /// One plan, or none.
  Plans take(const PlanKey& key);
  /// Returns the plans that no longer fit on that device.
  Plans give_back(Plans& one);
  /// Those that no graph needs.
  Plans take_all();

  [[nodiscard]] std::size_t bytes() const;

 private:
  template <class Predicate>
  Plans take_unless_needed(const Predicate& is_chosen);

  Plans plans_;  ///< the last to be used comes first
};

}  // namespace amasia::python

#include "python/native/plan_cache.hpp"

#include <algorithm>

namespace amasia::python {

template <class Predicate>
Plans PlanCache::take_unless_needed(const Predicate& is_chosen) {
  Plans taken;
  for (auto next = plans_.begin(); next != plans_.end();) {
    const auto one = next++;
    if (one->graph.expired() && is_chosen(*one)) taken.splice(taken.end(), plans_, one);
  }
  return taken;
}

Plans PlanCache::take(const PlanKey& key) {
  Plans one;
  if (const auto found = std::ranges::find(plans_, key, &CachedPlan::key); found != plans_.end())
    one.splice(one.begin(), plans_, found);
  return one;
}

Plans PlanCache::give_back(Plans& one) {
  constexpr std::size_t kMostPlans = 64;
  constexpr std::size_t kShareOfMemory = 16;
  plans_.splice(plans_.begin(), one);
  const CachedPlan& newest = plans_.front();
  if (newest.key.place.is_captured) return {};  // freeing waits for the device, which would end the capture

  const std::size_t most_bytes = newest.device.info().memory_bytes / kShareOfMemory;
  std::size_t count = 0;
  std::size_t bytes = 0;
  return take_unless_needed([&](const CachedPlan& cached) {
    if (cached.key.place.cuda_device != newest.key.place.cuda_device) return false;
    bytes += cached.bytes();
    ++count;
    // The newest stays whatever its size, or a loop over large batches would allocate every time.
    return count > 1 && (count > kMostPlans || bytes > most_bytes || cached.key.place.is_captured);
  });
}

Plans PlanCache::take_all() {
  return take_unless_needed([](const CachedPlan&) { return true; });
}

std::size_t PlanCache::bytes() const {
  std::size_t bytes = 0;
  for (const CachedPlan& cached : plans_) bytes += cached.bytes();
  return bytes;
}

}  // namespace amasia::python

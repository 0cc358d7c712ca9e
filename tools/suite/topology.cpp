#include "tools/suite/topology.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#ifdef AMASIA_HAS_HWLOC
#include <hwloc.h>
#endif

#include <algorithm>
#include <memory>
#include <new>

namespace amasia {

std::vector<std::string> physical_cores(const std::vector<std::size_t>& threads) {
  std::vector<std::string> cores;
  std::vector<std::size_t> unplaced = threads;
#ifdef AMASIA_HAS_HWLOC
  hwloc_topology_t machine = nullptr;
  if (hwloc_topology_init(&machine) != 0) throw std::bad_alloc();
  const std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> owner(machine, hwloc_topology_destroy);
  const int count = hwloc_topology_load(machine) == 0 ? hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_CORE) : 0;
  for (int index = 0; index < count; ++index) {
    const hwloc_obj* core = hwloc_get_obj_by_type(machine, HWLOC_OBJ_CORE, static_cast<unsigned>(index));
    const auto own = std::ranges::stable_partition(unplaced, [&](std::size_t thread) {
      return hwloc_bitmap_isset(core->cpuset, static_cast<unsigned>(thread)) == 0;
    });
    if (!own.empty()) cores.push_back(fmt::to_string(fmt::join(own, ",")));
    unplaced.erase(own.begin(), own.end());
  }
#endif
  for (const std::size_t thread : unplaced) cores.push_back(std::to_string(thread));
  return cores;
}

}  // namespace amasia

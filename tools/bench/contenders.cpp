#include "tools/bench/contenders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/running/quota.hpp"

namespace amasia {

std::vector<Contender> find_contenders(std::optional<int> threads) {
  const std::vector<std::vector<Contender> (*)(const Device&)> libraries = {
#ifdef AMASIA_HAS_NPP
      npp_peers,
#endif
#ifdef AMASIA_HAS_OPENCV
      opencv_peers,
#endif
  };
  std::vector<Contender> all;
  for (const Backend& backend : linked_backends()) {
    try {
      const Device device = within_quota(backend).open({}, threads);
      for (const Implementation& ours : device.runtime()->implementations())
        all.push_back({ours.variant, false, device, ours});
      for (const auto peers_on : libraries) std::ranges::move(peers_on(device), std::back_inserter(all));
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: {}\n", backend.name, error.what());
    }
  }
  return all;
}

}  // namespace amasia

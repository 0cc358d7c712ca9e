#include "tools/bench/contenders.hpp"

#include <fmt/format.h>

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
        all.push_back({ours.variant, false, device, ours, backend});
      for (const auto peers_on : libraries) {
        for (Contender& found : peers_on(device)) all.emplace_back(std::move(found)).backend = backend;
      }
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: {}\n", backend.name, error.what());
    }
  }
  return all;
}

}  // namespace amasia

#include "tools/bench/contenders.hpp"

#include <fmt/format.h>

#include "openmp/runtime/backend.hpp"

#ifdef AMASIA_HAS_OPENCL
#include "opencl/runtime/backend.hpp"
#endif
#ifdef AMASIA_HAS_CUDA
#include "cuda/runtime/backend.hpp"
#endif

namespace amasia {
namespace {

std::vector<Contender> peers_on([[maybe_unused]] const Device& device) {
#ifdef AMASIA_HAS_NPP
  if (device.info().backend == "cuda") return npp_peers(device);
#endif
#ifdef AMASIA_HAS_OPENCV
  if (device.info().backend != "cuda") return opencv_peers(device);
#endif
  return {};
}

}  // namespace

std::vector<Contender> find_contenders(std::optional<int> threads) {
  const std::vector<Backend> backends = {
      openmp::backend(),
#ifdef AMASIA_HAS_OPENCL
      opencl::backend(),
#endif
#ifdef AMASIA_HAS_CUDA
      cuda::backend(),
#endif
  };
  std::vector<Contender> all;
  for (const Backend& backend : backends) {
    try {
      const Device device = backend.open({}, threads);
      for (const Implementation& ours : device.runtime()->implementations())
        all.push_back({ours.variant, false, device, ours});
      for (Contender& other : peers_on(device)) all.push_back(std::move(other));
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: {}\n", backend.name, error.what());
    }
  }
  return all;
}

}  // namespace amasia

#include <algorithm>
#include <cstdlib>

#include "amasia/openmp.hpp"
#include "core/host/control_groups.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/forks.hpp"
#include "python/native/places.hpp"

namespace amasia::python {
namespace {

/// A container may see many more cores than its quota lets it use, and threads that spin without one are very slow.
int default_threads() {
  static const double kQuota =
      std::getenv("OMP_NUM_THREADS") != nullptr ? kMostThreads : read_grants().cores.value_or(kMostThreads);
  return std::min(omp_get_max_threads(), static_cast<int>(std::clamp<double>(kQuota, 1, kMostThreads)));
}

class HostPlace final : public Place {
 public:
  explicit HostPlace(int threads) : threads_(threads) {}

  [[nodiscard]] PlaceKey key() const override { return {.queue = static_cast<std::uint64_t>(threads_)}; }
  [[nodiscard]] Device open() const override { return openmp::open(threads_); }
  void run(const std::function<void()>& work) const override { openmp::avoiding_lost_threads(work); }

 private:
  int threads_;
};

}  // namespace

int threads_or_default(std::optional<int> threads) { return threads ? *threads : default_threads(); }

std::unique_ptr<Place> on_host(std::optional<int> threads) {
  return std::make_unique<HostPlace>(threads_or_default(threads));
}

#ifndef AMASIA_HAS_CUDA
std::unique_ptr<Place> through_cuda(std::optional<int> /*device*/) {
  throw InputError("this amasia was built without CUDA: work on the host, or install it again where nvcc is found");
}

std::unique_ptr<Place> on_cuda(int device, std::uintptr_t /*stream*/) { return through_cuda(device); }
#endif

}  // namespace amasia::python

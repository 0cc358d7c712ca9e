#pragma once

#include <omp.h>

#include <algorithm>
#include <cstddef>

#include "core/runtime.hpp"

namespace amasia::openmp {

Backend backend();
/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

/// The indices from `begin` up to `end` that are one thread's share of some work.
struct Band {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t index = 0;
  std::size_t count = 1;  ///< of all bands
};

/// The threads that run a device's plans.
struct Team {
  int threads = 1;

  /// Splits `total` indices into bands of at least `fewest`, and calls `body(band)` inside one parallel region.
  template <class Body>
  void share(std::size_t total, const Body& body, std::size_t fewest = 1) const {
    const auto wanted = static_cast<int>(std::clamp<std::size_t>(total / fewest, 1, static_cast<std::size_t>(threads)));
#pragma omp parallel num_threads(wanted)
    {
      const auto index = static_cast<std::size_t>(omp_get_thread_num());
      const auto count = static_cast<std::size_t>(omp_get_num_threads());
      body(Band{total * index / count, total * (index + 1) / count, index, count});
    }
  }
};

class Runtime final : public amasia::Runtime {
 public:
  explicit Runtime(const DeviceInfo& info);

  [[nodiscard]] Team team() const { return {info().threads}; }
  /// Whether an output this large should bypass the caches, which saves reading each line before it is overwritten.
  [[nodiscard]] bool should_stream(std::size_t bytes) const;

  Memory allocate_pinned(std::size_t bytes) override { return allocate_memory(bytes); }
  void fill(void* memory, std::uint8_t value, std::size_t bytes) override;
  void copy(void* from, void* to, std::size_t bytes) override;
  void read(void* memory, std::size_t bytes) override;
  std::vector<double> time(std::span<const Work> regions) override;
  void synchronize() override {}
  [[nodiscard]] bool is_host() const override { return true; }
  [[nodiscard]] Facts facts() const override;

 private:
  Memory allocate_memory(std::size_t bytes) override;
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override { upload_rows(from, to); }

  std::size_t large_buffers_ = 0;
};

}  // namespace amasia::openmp

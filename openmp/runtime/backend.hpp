#pragma once

#include <cstddef>

#include "core/devices/runtime.hpp"
#include "openmp/runtime/team.hpp"

namespace amasia::openmp {

Backend backend();
/// Every variant of every operation. The build writes this function: see cmake/Registry.cmake.
Implementations implementations();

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
  void on_each_thread(const std::function<void(std::size_t index)>& body) override;
  [[nodiscard]] Facts facts() const override;

 private:
  Memory allocate_memory(std::size_t bytes) override;
  void upload_rows(const Surface& from, const Surface& to) override;
  void download_rows(const Surface& from, const Surface& to) override { upload_rows(from, to); }

  std::size_t large_buffers_ = 0;
};

/// Gives the vector target as their kernel path.
Implementations vectorized(Implementations all);

}  // namespace amasia::openmp

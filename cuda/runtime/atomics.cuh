#pragma once

#include <cstdint>
#include <cuda/atomic>

namespace amasia::cuda {

/// What core/kernels/forest.hpp needs, in global memory.
struct DeviceAtomics {
  using Atomic = ::cuda::atomic_ref<std::uint32_t, ::cuda::thread_scope_device>;

  __device__ static std::uint32_t load(std::uint32_t& node) { return Atomic(node).load(::cuda::memory_order_relaxed); }
  __device__ static void store(std::uint32_t& node, std::uint32_t value) {
    Atomic(node).store(value, ::cuda::memory_order_relaxed);
  }
  __device__ static bool swap_if(std::uint32_t& node, std::uint32_t expected, std::uint32_t value) {
    return atomicCAS(&node, expected, value) == expected;
  }
};

/// The same in shared memory. There, compute-sanitizer would take relaxed loads and stores for races.
struct BlockAtomics : DeviceAtomics {
  __device__ static std::uint32_t load(std::uint32_t& node) { return atomicMax(&node, 0); }
  __device__ static void store(std::uint32_t& node, std::uint32_t value) { atomicExch(&node, value); }
};

}  // namespace amasia::cuda

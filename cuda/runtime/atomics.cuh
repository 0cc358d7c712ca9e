#pragma once

#include <cstdint>
#include <cuda/atomic>

namespace amasia::cuda {

/// What core/kernels/forest.hpp needs, for the threads of a device or of a block.
template <::cuda::thread_scope kScope>
struct RelaxedAtomics {
  using Atomic = ::cuda::atomic_ref<std::uint32_t, kScope>;

  __device__ static std::uint32_t load(std::uint32_t& node) { return Atomic(node).load(::cuda::memory_order_relaxed); }
  __device__ static void store(std::uint32_t& node, std::uint32_t value) {
    Atomic(node).store(value, ::cuda::memory_order_relaxed);
  }
  __device__ static bool swap_if(std::uint32_t& node, std::uint32_t expected, std::uint32_t value) {
    return atomicCAS(&node, expected, value) == expected;
  }
};

using DeviceAtomics = RelaxedAtomics<::cuda::thread_scope_device>;
using BlockAtomics = RelaxedAtomics<::cuda::thread_scope_block>;

}  // namespace amasia::cuda

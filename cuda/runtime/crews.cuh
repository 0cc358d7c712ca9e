// For work that passes over a frame several times, with a barrier between the passes.
//
// One resident grid is divided into crews of blocks. A crew takes one frame at a time through all its passes, and waits
// only for itself. There are no more crews than the L2 cache has room for frames, so the later passes find the frame
// there. A large frame gets the whole grid.

#pragma once

#include <cuda/atomic>
#include <optional>

#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {

struct Crews {
  /// Each on a cache line of its own.
  struct alignas(128) Barrier {
    unsigned arrivals;
  };

  Divisor size;  ///< in blocks
  unsigned count;
  unsigned frames;
  Barrier* barriers;

  [[nodiscard]] __device__ unsigned own() const { return divide(blockIdx.x, size).quotient; }
  [[nodiscard]] __device__ unsigned member() const { return divide(blockIdx.x, size).remainder; }
  [[nodiscard]] __device__ unsigned own_thread() const { return member() * blockDim.x + threadIdx.x; }
  [[nodiscard]] __device__ unsigned threads() const { return size.value * blockDim.x; }

  /// Waits for all the crew's threads, and sees what they wrote.
  __device__ void wait() const {
    __syncthreads();
    if (size.value == 1) return;
    if (threadIdx.x == 0) {
      // The arrivals add up to exactly the top bit, which flips with the last, so the count never needs resetting.
      constexpr unsigned kFlip = 1U << 31;
      const ::cuda::atomic_ref<unsigned, ::cuda::thread_scope_device> arrivals(barriers[own()].arrivals);
      const unsigned before =
          arrivals.fetch_add(member() == 0 ? kFlip - (size.value - 1) : 1, ::cuda::memory_order_release);
      while (((arrivals.load(::cuda::memory_order_acquire) ^ before) & kFlip) == 0) {
      }
    }
    __syncthreads();
  }
};

/// How a batch's frames are shared out, and the barriers' memory.
class CrewPlan {
 public:
  /// `frames_at_once` is how many the cache should hold, and `useful_blocks` the most that one frame can keep busy.
  /// The crews are those for `divided_as` frames, if that is given.
  CrewPlan(Workspace& workspace, std::size_t frames, unsigned resident, std::size_t frames_at_once,
           std::size_t useful_blocks, std::optional<std::size_t> divided_as = {})
      : frames_(static_cast<unsigned>(frames)),
        count_(count_for(static_cast<unsigned>(divided_as.value_or(frames)), resident, frames_at_once, useful_blocks)),
        size_(size_for(count_, resident, useful_blocks)),
        barriers_(workspace.zeros<Crews::Barrier>(count_)) {}

  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] unsigned count() const { return count_; }

  /// The kernel's first parameter is the Crews.
  template <class... Parameters, class... Arguments>
  void launch(const Runtime& runtime, void (*kernel)(Crews, Parameters...), unsigned threads,
              const Arguments&... arguments) const {
    cudaLaunchAttribute all_resident{};
    all_resident.id = size_ > 1 ? cudaLaunchAttributeCooperative : cudaLaunchAttributeIgnore;
    all_resident.val.cooperative = 1;
    launch_with(all_resident, runtime, kernel, {size_ * count_, threads},
                Crews{divisor_of(size_), count_, frames_, barriers_.get()}, arguments...);
  }

 private:
  static unsigned size_for(unsigned count, unsigned resident, std::size_t useful_blocks) {
    return static_cast<unsigned>(std::min<std::size_t>(resident / count, useful_blocks));
  }

  static unsigned count_for(unsigned frames, unsigned resident, std::size_t frames_at_once, std::size_t useful_blocks) {
    const auto cost = [&](unsigned count) {
      return static_cast<double>(ceil_div(frames, count)) / size_for(count, resident, useful_blocks);
    };
    const auto most = static_cast<unsigned>(std::clamp<std::size_t>(frames_at_once, 1, std::min(resident, frames)));
    unsigned best = most;
    for (unsigned count = most; 2 * count > most; --count) {
      if (cost(count) < 0.97 * cost(best)) best = count;
    }
    return best;
  }

  unsigned frames_;
  unsigned count_;
  unsigned size_;
  Piece<Crews::Barrier> barriers_;
};

}  // namespace amasia::cuda

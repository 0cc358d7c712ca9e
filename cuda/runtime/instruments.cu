#include "amasia/cuda.hpp"
#include "build_info.hpp"
#include "core/devices/backend.hpp"
#include "cuda/runtime/groups.cuh"
#include "cuda/runtime/words.cuh"

namespace amasia::cuda {
namespace {

__global__ void read_words(uint4* words) {
  const uint4 word = words[thread_index()];
  // The buffer repeats one byte, so this never holds. The compiler cannot know that, and keeps the load.
  if ((word.x ^ word.y) != (word.z ^ word.w)) words->x = word.x;
}

#define PROBE_LANES 1
#define AS_REALS as_float
#define AS_WORDS as_uint
#define CLAMP_PAIRS(pairs, low, high) __vmaxu2(__vminu2(pairs, high), low)
#define POWER_OF_TWO fast_power_of_two
#define LOAD_PAST_FIRST_CACHE __ldcg
#define COUNT_IN_BIN(bin) atomicAdd(bin, 1)

struct Probing {
  static constexpr int GROUP = 256;
  using Words = unsigned;
#include "core/groups/probes.h"
};

__global__ void __launch_bounds__(Probing::GROUP) run_probe(Probe probe, unsigned* words, const unsigned* table) {
  __shared__ unsigned bins[Probing::kChains * Probing::GROUP];
  Probing::probe_group(probe, words, table, blockIdx.x, bins);
}

class CudaInstruments final : public Instruments {
 public:
  explicit CudaInstruments(Runtime& runtime) : Instruments(runtime), own_(runtime) {}

  void copy(void* from, void* to, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, own_.stream()), "copy memory");
  }

  void read(void* memory, std::size_t bytes) override {
    launch(own_, read_words, blocks_for(bytes / sizeof(uint4), 256), static_cast<uint4*>(memory));
  }

  void probe(const Probe& probe, void* words, std::size_t count, void* table) override {
    launch(own_, run_probe, blocks_for(count / Probing::kChains, Probing::GROUP), probe, static_cast<unsigned*>(words),
           static_cast<const unsigned*>(table));
  }

  std::vector<double> time(std::span<const Work> regions) override {
    cudaStream_t stream = own_.stream();
    while (marks_.size() <= regions.size()) marks_.push_back(create_event(own_.info().index, true));
    check(cudaEventRecord(marks_[0].get(), stream), "record an event");
    for (std::size_t i = 0; i < regions.size(); ++i) {
      regions[i]();
      check(cudaEventRecord(marks_[i + 1].get(), stream), "record an event");
    }
    own_.queue().synchronize();

    std::vector<double> seconds;
    seconds.reserve(regions.size());
    for (std::size_t i = 0; i < regions.size(); ++i) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, marks_[i].get(), marks_[i + 1].get()), "read an event");
      seconds.push_back(milliseconds / 1e3);
    }
    return seconds;
  }

  [[nodiscard]] Facts facts() const override {
    return {{"compiler", std::string(build::kCudaCompiler)}, {"compiler_flags", std::string(build::kCudaFlags)}};
  }

 private:
  Runtime& own_;
  std::vector<std::shared_ptr<CUevent_st>> marks_;
};

}  // namespace

Backend backend() {
  return {"cuda", devices, implementations,
          [](std::optional<int> index, std::optional<int> /*threads*/) { return open(index); },
          [](const Device& device) { return std::make_unique<CudaInstruments>(runtime_of<Runtime>(device, "cuda")); }};
}

}  // namespace amasia::cuda

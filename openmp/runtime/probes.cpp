// The kernels of core/shared/probe.h. A thread has several chains of vectors, so that no step waits for the last.

#include "openmp/runtime/probes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/runtime/probes.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/powers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

constexpr std::size_t kChains = 12;
constexpr std::size_t kBlock = kChains * kLanes<UInts>;

/// Replaces each vector of a block with `step(vector, round, chain)`, in each round.
template <class D, class Step>
HWY_INLINE void run_chains(D d, std::uint32_t* block, unsigned rounds, const Step& step) {
  hn::Vec<D> own[kChains];
  for (std::size_t i = 0; i < kChains; ++i) own[i] = hn::BitCast(d, hn::Load(UInts(), block + i * kLanes<UInts>));
  for (unsigned round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (std::size_t i = 0; i < kChains; ++i) own[i] = step(own[i], round, i);
  }
  for (std::size_t i = 0; i < kChains; ++i) hn::Store(hn::BitCast(UInts(), own[i]), UInts(), block + i * kLanes<UInts>);
}

HWY_FLATTEN void probe_blocks(const Probe& probe, std::uint32_t* words, std::size_t begin, std::size_t end,
                              const std::uint32_t* table) {
  const hn::ScalableTag<std::int16_t> halves;
  const auto one = hn::Set(Floats(), probe.one);
  for (std::size_t at = begin; at < end; at += kBlock) {
    const auto run = [&](auto d, const auto& step) AMASIA_INLINED { run_chains(d, words + at, probe.rounds, step); };
    if (probe.kind == kProbeCache) {
      run(UInts(), [&](auto sum, unsigned round, std::size_t chain) AMASIA_INLINED {
        const std::size_t place = at * probe.rounds + round * kBlock + chain * kLanes<UInts>;
        return sum + hn::Load(UInts(), table + (place & (probe.table_words - 1)));
      });
    } else if (probe.kind == kProbeFloat) {
      run(Floats(), [&](auto x, unsigned, std::size_t) AMASIA_INLINED { return hn::MulAdd(x, one, one); });
    } else if (probe.kind == kProbeMinMax) {
      run(halves, [&](auto x, unsigned round, std::size_t) AMASIA_INLINED {
        return hn::Max(hn::Min(x, hn::Set(halves, static_cast<std::int16_t>(kProbeHighest - round))),
                       hn::Set(halves, static_cast<std::int16_t>(round + 1)));
      });
    } else if (probe.kind == kProbeExponential) {
      run(Floats(), [&](auto x, unsigned, std::size_t) AMASIA_INLINED { return power_of_two(hn::Neg(x)); });
    } else {
      // A thread has its histogram to itself, and needs no lock.
      volatile std::uint32_t* bins = words + at;
      for (unsigned round = 0; round < probe.rounds; ++round) {
#pragma GCC unroll 16
        for (std::size_t i = 0; i < kBlock; ++i) bins[i] = bins[i] + 1;
      }
    }
  }
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(probe_blocks);

void probe_words(const Probe& probe, std::uint32_t* words, std::size_t begin, std::size_t end,
                 const std::uint32_t* table) {
  HWY_DYNAMIC_DISPATCH(probe_blocks)(probe, words, begin, end, table);
}

}  // namespace amasia::openmp
#endif

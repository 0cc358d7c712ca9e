#include "harness/timing/peak_rates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "amasia/buffer.hpp"
#include "amasia/error.hpp"

namespace amasia {
namespace {

constexpr std::uint8_t kTableByte = 1;

struct ProbedRate {
  const char* name;
  ProbeKind kind;
  double in_round;                                        ///< for one word
  bool (*is_right)(std::uint32_t word, unsigned rounds);  ///< having started as 0
};

constexpr std::array<ProbedRate, 5> kProbedRates = {{
    {"cache", kProbeCache, 4,
     [](std::uint32_t word, unsigned rounds) { return word == rounds * 0x01010101U * kTableByte; }},
    {"float", kProbeFloat, 2,
     [](std::uint32_t word, unsigned rounds) { return std::bit_cast<float>(word) == static_cast<float>(rounds); }},
    {"min_max", kProbeMinMax, 4, [](std::uint32_t word, unsigned rounds) { return word == rounds * 0x10001U; }},
    // Where x is 2^-x.
    {"exponential", kProbeExponential, 1,
     [](std::uint32_t word, unsigned) { return std::abs(std::bit_cast<float>(word) - 0.641186F) < 1e-3F; }},
    {"atomic", kProbeAtomic, 1, [](std::uint32_t word, unsigned rounds) { return word == rounds; }},
}};

class Prober {
 public:
  explicit Prober(Timer& timer)
      : timer_(timer),
        runtime_(timer.runtime()),
        count_(words_for(runtime_.info())),
        // It must fit the last cache, and no earlier one. OpenCL's drivers for GPUs report too little.
        table_bytes_(std::bit_floor(std::clamp<std::size_t>(runtime_.info().cache_bytes / 2, 2 << 20, 16 << 20))),
        words_(runtime_.allocate(4 * count_)),
        table_(runtime_.allocate(table_bytes_)) {
    runtime_.queue().fill(table_.get(), kTableByte, table_bytes_);
  }

  /// The best of a few runs, which are long enough for their launch not to count.
  double rate_of(const ProbedRate& rate) {
    constexpr double kLongEnough = 1e-3;
    constexpr unsigned kMostRounds = 8192;
    unsigned rounds = 16;
    time(rate.kind, rounds);  // which may compile
    while (rounds < kMostRounds && time(rate.kind, rounds) < kLongEnough) rounds *= 2;
    double seconds = time(rate.kind, rounds);
    for (int run = 0; run < 6 && seconds < 20 * kLongEnough; ++run)
      seconds = std::min(seconds, time(rate.kind, rounds));
    check(rate.name, count_, [&](std::uint32_t word) { return rate.is_right(word, rounds); });
    return rate.in_round * static_cast<double>(count_) * rounds / seconds;
  }

  /// A long probe lets the host queue them all before the first starts.
  double launch_rate() {
    constexpr unsigned kLaunches = 50;
    const auto launch_all = [&] {
      for (unsigned i = 0; i < kLaunches; ++i) launch(kProbeFloat, 1, kProbeWords);
    };
    const auto lead = [&] {
      if (runtime_.info().is_gpu && !is_slow_) launch(kProbeFloat, 8192, count_);
      clear();
    };
    double seconds = 1e9;
    for (int run = 0; run < 3; ++run)
      seconds = std::min(seconds, timer_.time(std::array<Work, 2>{lead, launch_all}).back());
    check("launch", kProbeWords, [](std::uint32_t word) { return std::bit_cast<float>(word) == kLaunches; });
    return kLaunches / seconds;
  }

 private:
  static std::size_t words_for(const DeviceInfo& device) {
    return kProbeWords * (device.is_gpu ? 8 : 2) *
           static_cast<std::size_t>(std::max(device.threads > 0 ? device.threads : device.compute_units, 1));
  }

  void clear() { runtime_.queue().fill(words_.get(), 0, 4 * count_); }

  void launch(ProbeKind kind, unsigned rounds, std::size_t count) {
    timer_.instruments().probe({kind, rounds, 1, static_cast<unsigned>(table_bytes_ / 4)}, words_.get(), count,
                               table_.get());
  }

  double time(ProbeKind kind, unsigned rounds) {
    const double seconds =
        timer_.time(std::array<Work, 2>{[&] { clear(); }, [&] { launch(kind, rounds, count_); }}).back();
    if (kind == kProbeFloat) is_slow_ = rounds < 256;
    return seconds;
  }

  template <class IsRight>
  void check(const char* name, std::size_t count, const IsRight& is_right) {
    std::vector<std::uint32_t> words(count);
    runtime_.queue().download(detail::bytes_at(words_.get(), 4 * count), detail::bytes_at(words.data(), 4 * count));
    runtime_.queue().synchronize();
    if (!std::ranges::all_of(words, is_right))
      throw DeviceError(fmt::format("the kernel that measures the {} ceiling gave a wrong result", name));
  }

  Timer& timer_;
  Runtime& runtime_;
  std::size_t count_;
  std::size_t table_bytes_;
  Memory words_;
  Memory table_;
  bool is_slow_ = false;  ///< as an emulated GPU is
};

}  // namespace

Amounts measure_peak_rates(Timer& timer) {
  Prober prober(timer);
  Amounts rates;
  for (const ProbedRate& rate : kProbedRates) rates[rate.name] = prober.rate_of(rate);
  rates["launch"] = prober.launch_rate();
  return rates;
}

}  // namespace amasia

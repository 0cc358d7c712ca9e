#include <array>

#include "amasia/openmp.hpp"
#include "core/devices/backend.hpp"
#include "core/host/stopwatch.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/bulk.hpp"
#include "openmp/runtime/probes.hpp"
#include "openmp/runtime/runs.hpp"

namespace amasia::openmp {
namespace {

class HostInstruments final : public Instruments {
 public:
  explicit HostInstruments(Runtime& runtime) : Instruments(runtime), team_(runtime.team()) {}

  void copy(void* from, void* to, std::size_t bytes) override {
    team_.share(bytes / kPage, [&](Band pages) {
      const std::size_t first = pages.begin * kPage;
      stream_copy(static_cast<const std::uint8_t*>(from) + first, static_cast<std::uint8_t*>(to) + first,
                  pages.end * kPage - first);
    });
  }

  void read(void* memory, std::size_t bytes) override {
    const volatile std::uint8_t* lines = static_cast<std::uint8_t*>(memory);
    team_.share(bytes / kCacheLine, [&](Band band) {
      for (std::size_t line = band.begin; line < band.end; ++line) static_cast<void>(lines[line * kCacheLine]);
    });
  }

  void probe(const Probe& probe, void* words, std::size_t count, void* table) override {
    team_.share(team_.size(), [&](Band thread) {
      const Band own = Band::part_of(count / kProbeWords, thread.index, thread.count);
      probe_words(probe, static_cast<std::uint32_t*>(words), own.begin * kProbeWords, own.end * kProbeWords,
                  static_cast<const std::uint32_t*>(table));
    });
  }

  std::vector<double> time(std::span<const Work> regions) override {
    std::vector<double> seconds;
    seconds.reserve(regions.size());
    Stopwatch clock;
    for (const Work& region : regions) {
      region();
      seconds.push_back(clock.lap());
    }
    return seconds;
  }

  void on_each_thread(const std::function<void(std::size_t index)>& body) override {
    team_.share(team_.size(), [&](Band band) { body(band.index); });
  }

  [[nodiscard]] Facts facts() const override {
    constexpr std::array kBindings = {"none", "bound", "primary", "close", "spread"};
    // LLVM's library has a kind of its own, for KMP_AFFINITY and GOMP_CPU_AFFINITY.
    const auto kind = static_cast<std::size_t>(omp_get_proc_bind());
    return {{"vector_target", vector_target()},
            {"thread_binding", std::string(kind < kBindings.size() ? kBindings.at(kind) : "bound")},
            {"thread_places", std::int64_t{omp_get_num_places()}}};
  }

 private:
  Team team_;
};

}  // namespace

Backend backend() {
  return {
      "openmp", devices, implementations,
      [](std::optional<int> index, std::optional<int> threads) {
        choose_device(devices(), index);
        Device device = open(threads);
        // Every timed region must get the threads that the record names. A library user's settings are left alone.
        omp_set_dynamic(0);
        return device;
      },
      [](const Device& device) { return std::make_unique<HostInstruments>(runtime_of<Runtime>(device, "openmp")); }};
}

}  // namespace amasia::openmp

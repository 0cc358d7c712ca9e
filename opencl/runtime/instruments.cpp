#include <CL/opencl.hpp>

#include "amasia/opencl.hpp"
#include "core/devices/backend.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/checked.hpp"
#include "opencl/runtime/shapes.hpp"

namespace amasia::opencl {
namespace {

class OpenClInstruments final : public Instruments {
 public:
  explicit OpenClInstruments(Runtime& runtime)
      : Instruments(runtime), own_(runtime), queue_(runtime.queue().handle(), true) {}

  // A kernel, because CPU drivers run clEnqueueCopyBuffer on one core.
  void copy(void* from, void* to, std::size_t bytes) override {
    const Program program = own_.compile({{"runtime/bulk.cl"}});
    program.kernel("copy_blocks")(program.items(bytes / (own_.traits().is_cpu ? 64 : 16)), from, to);
  }

  void read(void* memory, std::size_t bytes) override {
    const Program program = own_.compile({{"runtime/bulk.cl"}});
    program.kernel("read_words")(program.items(bytes / sizeof(cl_uint4)), memory);
  }

  void probe(const Probe& probe, void* words, std::size_t count, void* table) override {
    const bool is_cpu = own_.traits().is_cpu;
    const Program program = own_.compile({{"runtime/probes.cl"}, {}, is_cpu ? 1U : 256U});
    if (!probe_) probe_ = program.kernel("run_probe");
    constexpr std::size_t kChains = 8;
    (*probe_)(program.items(count / kChains / (is_cpu ? 16 : 1)), probe, words, table);
  }

  // The queue must have profiling enabled.
  std::vector<double> time(std::span<const Work> regions) override {
    std::vector<cl::Event> marks(regions.size() + 1);
    const auto mark = [&](std::size_t i) {
      check(queue_.enqueueMarkerWithWaitList(nullptr, &marks[i]), "queue a marker");
    };
    mark(0);
    for (std::size_t i = 0; i < regions.size(); ++i) {
      regions[i]();
      mark(i + 1);
    }
    own_.queue().synchronize();

    const auto nanoseconds = [&](std::size_t i) {
      cl_ulong stamp = 0;
      check(marks[i].getProfilingInfo(CL_PROFILING_COMMAND_END, &stamp), "read a marker's time");
      return stamp;
    };
    std::vector<double> seconds;
    seconds.reserve(regions.size());
    for (std::size_t i = 0; i < regions.size(); ++i) {
      seconds.push_back(static_cast<double>(nanoseconds(i + 1) - nanoseconds(i)) / 1e9);
    }
    return seconds;
  }

  [[nodiscard]] Facts facts() const override {
    return {{"compiler", info_of<CL_DEVICE_OPENCL_C_VERSION>(info_of<CL_QUEUE_DEVICE>(queue_))}};
  }

 private:
  Runtime& own_;
  cl::CommandQueue queue_;
  std::optional<Kernel> probe_;
};

ShapeChoices choices_for(const Device& device, const ShapeKey& key) {
  const bool is_cpu = runtime_of<Runtime>(device, "opencl").traits().is_cpu;
  const ShapeSpace& space = find_space(key.kernel);
  return {key, {space.default_shape(is_cpu), space.default_shape(!is_cpu)}, space.allowed()};
}

}  // namespace

Backend backend() {
  return {
      "opencl",
      devices,
      implementations,
      [](std::optional<int> index, std::optional<int> /*threads*/) { return open(index); },
      [](const Device& device) { return std::make_unique<OpenClInstruments>(runtime_of<Runtime>(device, "opencl")); },
      Tunable{configure, choices_for}};
}

}  // namespace amasia::opencl

// A tunable Sobel binary on a make-believe device. Of its shapes, only the last is both right and faster.

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "amasia/backends.hpp"
#include "amasia/openmp.hpp"
#include "amasia/sobel.hpp"
#include "core/devices/backend.hpp"
#include "harness/algorithms/sobel.hpp"
#include "harness/start/binary_main.hpp"

namespace amasia {
namespace {

enum Kind : std::uint8_t {
  kUsual,
  kCrashes,
  kHangs,
  kDoesNotCompile,
  kWrong,
  kWrongInBatches,
  kSlower,
  kFaster,
  kInterrupts
};

WorkShape shape_of(int kind) { return {true, {{"kind", kind}}}; }

int kind_in_use = kUsual;

void configure(const Device& device, const KernelOptions& options) {
  if (options.tuning)
    kind_in_use =
        options.tuning->of(device.info().name).shapes.at(0).shape.value_or(shape_of(kUsual)).values.at("kind");
}

ShapeChoices choices_for(const Device& /*device*/, const ShapeKey& key) {
  ShapeChoices choices{key, {shape_of(kUsual), {}}};
  const int last = std::getenv("AMASIA_FAULT") != nullptr ? kInterrupts : kFaster;
  for (int each = 0; each <= last; ++each) choices.allowed.push_back(shape_of(each));
  return choices;
}

/// The host, under another name.
class ToyRuntime final : public Runtime {
 public:
  using Runtime::Runtime;

  [[nodiscard]] DeviceQueue& queue() const override { return host.runtime()->queue(); }
  [[nodiscard]] std::shared_ptr<DeviceQueue> open_queue() const override { return host.runtime()->open_queue(); }
  Memory allocate_pinned(std::size_t bytes) override { return allocate_memory(bytes); }
  [[nodiscard]] bool is_host() const override { return true; }

  Device host = openmp::open(1);

 private:
  Memory allocate_memory(std::size_t bytes) override { return detail::allocate_host_memory(bytes); }
};

Pipeline toy_sobel(ToyRuntime& runtime, const Sobel& sobel, BatchSize size) {
  if (kind_in_use == kDoesNotCompile) throw DeviceError("could not compile");
  const auto run = [=, &runtime, kind = kind_in_use](const Operands& images) {
    if (kind == kCrashes) static_cast<void>(std::raise(SIGABRT));
    if (kind == kInterrupts) kill(getppid(), SIGINT);
    if (kind == kHangs || kind == kInterrupts) pause();
    if (kind == kUsual || kind == kSlower) usleep(kind == kUsual ? 20'000 : 200'000);
    for (std::size_t frame = 0; frame < size.frames; ++frame) {
      Image<std::uint8_t> right = sobel_reference(sobel, batch_of<const std::uint8_t>(images.input()).frame(frame));
      if (kind == kWrong || (kind == kWrongInBatches && frame > 0)) right.view()(0, 0) = 1;
      runtime.queue().upload(detail::host_surface(right.view()), detail::select_frames(images.output(), frame, 1));
    }
  };
  Pipeline pipeline = with_path({{"sobel", run}}, to_text(shape_of(kind_in_use)));
  pipeline.shape_key = ShapeKey{"sobel", "", Size{9, 9}};
  return pipeline;
}

Backend toy_backend() {
  static const DeviceInfo kToy{.backend = "opencl", .name = "Toy", .memory_bytes = 1 << 30, .cache_bytes = 1 << 10};
  static const auto kImplementations = [] {
    Implementations all = implement(toy_sobel);
    all.front().variant = "tuned";
    return all;
  };
  return {
      "opencl",
      [] { return std::vector{kToy}; },
      kImplementations,
      [](std::optional<int>, std::optional<int>) {
        return Device(std::make_shared<ToyRuntime>(kToy, kImplementations()));
      },
      [](const Device& device) { return openmp::backend().instruments(runtime_of<ToyRuntime>(device, "opencl").host); },
      Tunable{configure, choices_for}};
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) { return amasia::binary_main(argc, argv, "sobel", amasia::toy_backend); }

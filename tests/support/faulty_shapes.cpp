// A tunable Sobel binary on a make-believe device. Of its shapes, only the last is both right and faster.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "amasia/sobel.hpp"
#include "core/devices/runtime.hpp"
#include "core/host/stopwatch.hpp"
#include "harness/algorithms/sobel.hpp"
#include "harness/program/binary_main.hpp"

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

class ToyRuntime final : public Runtime {
 public:
  using Runtime::Runtime;

  Memory allocate_pinned(std::size_t bytes) override { return allocate_memory(bytes); }
  void fill(void* memory, std::uint8_t value, std::size_t bytes) override { std::memset(memory, value, bytes); }
  void copy(void* from, void* to, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void read(void* /*memory*/, std::size_t /*bytes*/) override {}
  void synchronize() override {}
  [[nodiscard]] bool is_host() const override { return true; }

  std::vector<double> time(std::span<const Work> regions) override {
    std::vector<double> seconds;
    for (Stopwatch clock; const Work& region : regions) region(), seconds.push_back(clock.lap());
    return seconds;
  }

  void configure(const KernelOptions& options) override {
    if (options.tuning)
      kind = options.tuning->of(info().name).shapes.at(0).shape.value_or(shape_of(kUsual)).values.at("kind");
  }

  [[nodiscard]] std::optional<ShapeChoices> last_choices() const override {
    const ShapeKey key{"sobel", "", Size{9, 9}};
    ShapeChoices choices{key, {shape_of(kUsual), {}}};
    const int last = std::getenv("AMASIA_FAULT") != nullptr ? kInterrupts : kFaster;
    for (int each = 0; each <= last; ++each) choices.allowed.push_back(shape_of(each));
    return choices;
  }

  int kind = kUsual;

 private:
  Memory allocate_memory(std::size_t bytes) override { return detail::allocate_host_memory(bytes); }
  void download_rows(const Surface& from, const Surface& to) override { upload_rows(from, to); }
  void upload_rows(const Surface& from, const Surface& to) override {
    for (std::size_t y = 0; y < from.size.rows; ++y)
      std::memcpy(view_of<char>(to).row(y), view_of<char>(from).row(y), from.row_bytes());
  }
};

Pipeline toy_sobel(ToyRuntime& runtime, const Sobel& sobel, BatchSize size) {
  if (runtime.kind == kDoesNotCompile) throw DeviceError("could not compile");
  const auto run = [=, &runtime, kind = runtime.kind](const Operands& images) {
    if (kind == kCrashes) static_cast<void>(std::raise(SIGABRT));
    if (kind == kInterrupts) kill(getppid(), SIGINT);
    if (kind == kHangs || kind == kInterrupts) pause();
    if (kind == kUsual || kind == kSlower) usleep(kind == kUsual ? 20'000 : 200'000);
    for (std::size_t frame = 0; frame < size.frames; ++frame) {
      Image<std::uint8_t> right = sobel_reference(sobel, batch_of<const std::uint8_t>(images.input).frame(frame));
      if (kind == kWrong || (kind == kWrongInBatches && frame > 0)) right.view()(0, 0) = 1;
      runtime.upload(detail::host_surface(right.view()), detail::select_frames(images.output, frame, 1));
    }
  };
  return with_path({{"sobel", run}}, to_text(shape_of(runtime.kind)));
}

Backend toy_backend() {
  static const DeviceInfo kToy{.backend = "opencl", .name = "Toy", .memory_bytes = 1 << 30, .cache_bytes = 1 << 10};
  static const auto kImplementations = [] {
    Implementations all = implement(toy_sobel);
    all.front().variant = "tuned";
    return all;
  };
  return {"opencl", [] { return std::vector{kToy}; }, kImplementations,
          [](std::optional<int>, std::optional<int>) {
            return Device(std::make_shared<ToyRuntime>(kToy, kImplementations()));
          },
          true};
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) { return amasia::binary_main(argc, argv, "sobel", amasia::toy_backend); }

// Makes a benchmark of your own kernel. docs/own-kernels.md walks through it.

#pragma once

#include <any>
#include <functional>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

#include "amasia/backends.hpp"
#include "amasia/device.hpp"
#include "amasia/ports.hpp"

struct _cl_mem;  // NOLINT(bugprone-reserved-identifier): the type behind cl_mem

namespace amasia {

namespace detail {
struct OwnStage {
  std::string name;
  std::function<void(const Surface& input, const Surface& output)> run;
};

struct OwnKernel {
  std::type_index operation;
  SampleType sample;
  std::string variant;
  std::function<std::vector<OwnStage>(const Device&, const std::any& operation, BatchSize input)> prepare;
};

int benchmark_main(int argc, const char* const* argv, Backend (*backend)(), const OwnKernel& kernel);
/// Null where the memory is a buffer.
void* address_of(const Surface& surface);
}  // namespace detail

/// Frames in a device's memory, as a kernel needs them. In CUDA and OpenMP they are at `data`. In OpenCL, `data` is
/// null and they are in `buffer`, from sample number `offset` on. That is 0 for the input and the output.
template <class T>
struct Frames : BatchView<T> {
  _cl_mem* buffer;
  std::size_t offset;

  /// Scratch memory can be a DeviceImage, whose view() this takes.
  explicit Frames(const DeviceView<T>& view)
      : BatchView<T>(static_cast<T*>(detail::address_of(view.surface())), view.batch_size(),
                     view.surface().pitch / sizeof(T), view.surface().frame_pitch / sizeof(T)),
        buffer(this->data == nullptr ? static_cast<_cl_mem*>(view.surface().memory) : nullptr),
        offset(view.surface().offset / sizeof(T)) {}
};

namespace detail {
template <class Input, class Output, class Kernel>
std::vector<OwnStage> stages_of(const std::shared_ptr<Kernel>& kernel) {
  const auto stage = [&](const char* name, auto run) {
    return OwnStage{name, [kernel, run](const Surface& input, const Surface& output) {
                      run(*kernel, Frames<Input>(DeviceView<Input>(input)), Frames<Output>(DeviceView<Output>(output)));
                    }};
  };
  if constexpr (requires { kernel->iterate(); }) {
    return {stage("extract", [](Kernel& own, auto in, auto /*out*/) { own.extract(in); }),
            stage("iterate", [](Kernel& own, auto /*in*/, auto /*out*/) { own.iterate(); }),
            stage("compress", [](Kernel& own, auto /*in*/, auto out) { own.compress(out); })};
  } else {
    return {stage("kernel", [](Kernel& own, auto in, auto out) { own(in, out); })};
  }
}
}  // namespace detail

/// The whole of a main() that verifies and times your kernel for an operation, such as Sobel, under the name `variant`.
/// `backend` is a function such as amasia::cuda::backend. T is the type of the input's samples.
///
/// `prepare(const Device&, const Operation&, BatchSize input)` is not timed. It returns the kernel, which owns whatever
/// it needs. `kernel(Frames<const Input>, Frames<Output>)` queues its work for all the frames on the device's stream or
/// queue. Either may throw.
///
/// For Srad, return an object with three functions instead, which are called in this order: `extract(Frames<const
/// float>)`, `iterate()` and `compress(Frames<float>)`. Only the second counts as compute time, as in our variants.
template <class Operation, class T = typename Operation::Input, class Prepare>
int benchmark_main(int argc, const char* const* argv, Backend (*backend)(), const std::string& variant,
                   Prepare prepare) {
  static_assert(std::is_arithmetic_v<OutputOf<Operation, T>>, "your own kernel must give an image, and not a table");
  const auto prepare_any = [&](const Device& device, const std::any& any, BatchSize size) {
    const auto& operation = std::any_cast<const Operation&>(any);
    using Kernel = decltype(prepare(device, operation, size));
    return detail::stages_of<const T, OutputOf<Operation, T>>(
        std::make_shared<Kernel>(prepare(device, operation, size)));
  };
  return detail::benchmark_main(argc, argv, backend, {typeid(Operation), SampleType::of<T>(), variant, prepare_any});
}

}  // namespace amasia

// Makes a benchmark of your own kernel. docs/own-kernels.md walks through it.

#pragma once

#include <any>
#include <functional>
#include <memory>
#include <string>
#include <typeindex>

#include "amasia/backends.hpp"
#include "amasia/device.hpp"

struct _cl_mem;  // NOLINT(bugprone-reserved-identifier): the type behind cl_mem

namespace amasia {

namespace detail {
using SurfaceKernel = std::function<void(const Surface& input, const Surface& output)>;

struct OwnKernel {
  std::type_index operation;
  std::string variant;
  std::function<SurfaceKernel(const Device&, const std::any& operation, BatchSize input)> prepare;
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

/// The whole of a main() that verifies and times your kernel for an operation, such as Sobel, under the name `variant`.
/// `backend` is a function such as amasia::cuda::backend.
///
/// `prepare(const Device&, const Operation&, BatchSize input)` is not timed. It returns the kernel, which owns whatever
/// it needs. `kernel(Frames<const Input>, Frames<Output>)` queues its work for all the frames on the device's stream or
/// queue. Either may throw.
template <class Operation, class Prepare>
int benchmark_main(int argc, const char* const* argv, Backend (*backend)(), const std::string& variant,
                   Prepare prepare) {
  using Input = const typename Operation::Input;
  using Output = typename Operation::Output;
  const auto prepare_any = [&](const Device& device, const std::any& any, BatchSize size) -> detail::SurfaceKernel {
    const auto& operation = std::any_cast<const Operation&>(any);
    using Kernel = decltype(prepare(device, operation, size));
    const auto kernel = std::make_shared<Kernel>(prepare(device, operation, size));
    return [kernel](const detail::Surface& input, const detail::Surface& output) {
      (*kernel)(Frames<Input>(DeviceView<Input>(input)), Frames<Output>(DeviceView<Output>(output)));
    };
  };
  return detail::benchmark_main(argc, argv, backend, {typeid(Operation), variant, prepare_any});
}

}  // namespace amasia

// On a tiny image, the time goes to starting the work and fetching the code. The shortest kernel is then the fastest.

#pragma once

#include <any>
#include <cstddef>

#include "core/devices/runtime.hpp"

namespace amasia {

/// Whether it is one image with at most `most_pixels`, which is wide and tall enough to fill a plain kernel's blocks.
constexpr bool is_tiny(BatchSize size, std::size_t most_pixels) {
  return size.frames == 1 && size.frame.pixels() <= most_pixels && size.frame.rows >= 32 && size.frame.cols >= 32;
}

// The most pixels for each compute unit at which the plain kernels win on an H100.
inline constexpr std::size_t kTinyForSobel = 512;
inline constexpr std::size_t kTinyForHisteq = 256;
constexpr std::size_t tiny_for_median(int aperture) { return aperture == 3 ? 1024 : 256; }
/// The same for each of a CPU's threads, where the tuned code is long and the work on a pixel is light.
inline constexpr std::size_t kTinyForThread = 320;

/// The plain variant, in the place of a tuned one. `size` is a BatchSize or a BatchOf, as the variants take it.
template <class Operation, class Input>
Pipeline plain_pipeline(Runtime& runtime, const Operation& operation, Input size, Workspace& workspace) {
  const auto& plain =
      find_implementation(runtime.implementations(), form_with<Operation, Input>(), name_of(Variant::plain));
  return with_path(plain.build(runtime, operation, size, workspace), runtime.usual_path() + ", as plain");
}

}  // namespace amasia

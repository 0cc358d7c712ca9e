#pragma once

#include "kernels/blur.hpp"
#include "opencl/runtime/backend.hpp"

namespace amasia::opencl {

inline Memory upload_weights(Runtime& runtime, const Blur& blur) {
  const Size size{1, blur.weights.size()};
  const OwnedSurface weights = runtime.allocate_image(size, sizeof(float));
  amasia::detail::upload(runtime,
                         amasia::detail::host_surface(ImageView<const float>{blur.weights.data(), size, size.cols}),
                         weights.surface);
  return weights.memory;
}

}  // namespace amasia::opencl

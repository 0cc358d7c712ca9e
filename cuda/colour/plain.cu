#include "core/kernels/colour_math.hpp"
#include "core/planning/colour_tasks.hpp"
#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {
namespace {

template <class T>
__global__ void split(Plane<const T> in, Plane<T> planes, int channels) {
  const auto [frame, y, x] = own_pixel(planes);
  if (!planes.contains(y, x)) return;
  for (int c = 0; c < channels; ++c) planes.frame(frame * channels + c)(y, x) = in.frame(frame)(y, x * channels + c);
}

template <class T>
__global__ void merge(Plane<const T> planes, Plane<T> out, int channels) {
  const auto [frame, y, x] = own_pixel(planes);
  if (!planes.contains(y, x)) return;
  for (int c = 0; c < channels; ++c) out.frame(frame)(y, x * channels + c) = planes.frame(frame * channels + c)(y, x);
}

template <class T>
__global__ void grey(Plane<const T> in, Plane<T> out, int channels) {
  const auto [frame, y, x] = own_pixel(out);
  if (!out.contains(y, x)) return;
  const T* pixel = &in.frame(frame)(y, x * channels);
  out.frame(frame)(y, x) = grey_of<T>(channels, [&](int c) { return pixel[c]; });
}

struct Planner {
  template <class T>
  static Pipeline plan(Runtime& runtime, const ColourTask& task) {
    const auto kernel = std::array{split<T>, merge<T>, grey<T>}.at(task.index());
    return {{task.name(), [=, &runtime](const Operands& images) {
               launch(runtime, kernel, pixel_grid(task.pixels), plane_of<const T>(images.input()),
                      plane_of<T>(images.output()), task.channels);
             }}};
  }
};

}  // namespace

Implementations plain_colour() { return ColourTasks<Runtime, Planner>::all(); }

}  // namespace amasia::cuda

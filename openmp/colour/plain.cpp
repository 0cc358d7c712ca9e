#include "core/kernels/colour_math.hpp"
#include "core/planning/colour_tasks.hpp"
#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/pixels.hpp"

namespace amasia::openmp {
namespace {

struct Planner {
  template <class T>
  static Pipeline plan(Runtime& runtime, const ColourTask& task) {
    return {{task.name(), [task, threads = runtime.team().threads](const Operands& images) {
               const auto in = batch_of<const T>(images.input());
               const auto out = batch_of<T>(images.output());
               const auto channels = static_cast<std::size_t>(task.channels);
               for_each_pixel(task.pixels, threads, [=](std::size_t frame, std::size_t y, std::size_t x) {
                 if (task.kind == ColourTask::Kind::grey) {
                   const T* pixel = &in.frame(frame)(y, x * channels);
                   out.frame(frame)(y, x) = grey_of<T>(task.channels, [&](int c) { return pixel[c]; });
                 }
                 for (std::size_t c = 0; c < channels && task.kind == ColourTask::Kind::split; ++c)
                   out.frame(frame * channels + c)(y, x) = in.frame(frame)(y, x * channels + c);
                 for (std::size_t c = 0; c < channels && task.kind == ColourTask::Kind::merge; ++c)
                   out.frame(frame)(y, x * channels + c) = in.frame(frame * channels + c)(y, x);
               });
             }}};
  }
};

}  // namespace

Implementations plain_colour() { return ColourTasks<Runtime, Planner>::all(); }

}  // namespace amasia::openmp

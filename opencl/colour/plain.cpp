#include "opencl/colour/source.hpp"

namespace amasia::opencl {
namespace {

struct Planner {
  template <class T>
  static Pipeline plan(Runtime& runtime, const ColourTask& task) {
    const Program program = runtime.compile(colour_source<T>(task, "colour/plain.cl"));
    return {{task.name(), [range = program.pixels(task.pixels), kernel = program.kernel(task.name())](
                              const Operands& images) { kernel(range, images.input(), images.output()); }}};
  }
};

}  // namespace

Implementations plain_colour() { return ColourTasks<Runtime, Planner>::all(); }

}  // namespace amasia::opencl

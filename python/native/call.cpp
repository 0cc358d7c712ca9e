#include "python/native/call.hpp"

#include <algorithm>
#include <cmath>

#include "core/devices/runtime.hpp"
#include "openmp/runtime/interruption.hpp"
#include "python/native/unlocked.hpp"

namespace amasia::python {
namespace {

Plans make_plan(const PlanKey& key, const Operation::Form& form, const Place& place) {
  const Unlocked unlocked;
  Plans one;
  place.run([&] {
    const Device device = place.open();
    one.push_back({key,
                   device,
                   {device, form.operation, key.size, form.output_size(form.operation, key.size.frame), key.variant},
                   key.place.is_captured ? place.life_of_graph() : std::weak_ptr<void>()});
  });
  return one;
}

std::optional<std::size_t> first_frame_of_nan(Runtime& runtime, const Surface& output) {
  Surface corners = detail::crop(output, 0, 0, {1, 1});
  if (corners.frames > 1 && corners.frame_pitch <= INT32_MAX) corners.pitch = corners.frame_pitch;  // for one transfer
  std::vector<float> levels(output.frames);
  detail::download(runtime, corners, detail::host_surface(BatchView<float>(levels.data(), corners.batch_size(), 1, 1)));
  const auto found = std::ranges::find_if(levels, [](float level) { return std::isnan(level); });
  return found == levels.end() ? std::nullopt : std::optional<std::size_t>(found - levels.begin());
}

std::exception_ptr try_without_gil(const Place& place, const std::function<void()>& work) {
  Unlocked unlocked;
  openmp::Interruption interruption([&] { return unlocked.has_signal_raised(); });
  const openmp::Heeding heeding(&interruption);
  try {
    place.run(work);
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

// It is never destroyed, since a device's driver may have gone by the time the process ends.
PlanCache& plan_cache() {
  static PlanCache& cache = *new PlanCache;
  return cache;
}

void drop(Plans plans) {
  if (plans.empty()) return;
  const Unlocked unlocked;
  plans.clear();
}

std::optional<std::size_t> call(const Operation& operation, const Frames& input, const Frames& output,
                                const CallOptions& options, bool checks_frames) {
  const Operation::Form& form = operation.form_for(input.dtype());
  const std::optional<int> gpu = input.cuda_device();
  if (output.cuda_device() != gpu) throw InputError("the result's memory is on another device than the input");
  const std::unique_ptr<Place> place = gpu ? on_cuda(*gpu, options.stream) : on_host(options.threads);
  const PlanKey key{operation.key(), form.input, input.surface().batch_size(), options.variant, place->key()};
  Plans one = plan_cache().take(key);
  if (one.empty()) one = make_plan(key, form, *place);

  std::optional<std::size_t> bad_frame;
  const auto work = [&] {
    Runtime& runtime = *one.front().device.runtime();
    Operands images{input.surface(), output.surface()};
    images.input.owner = images.output.owner = &runtime;
    for (std::size_t i = 0; i < options.repeats; ++i) one.front().plan.run(images);
    if (!checks_frames || key.place.is_captured) return;
    place->wait();
    bad_frame = first_frame_of_nan(runtime, images.output);
  };
  const std::exception_ptr failure = try_without_gil(*place, work);
  // On the host, a run may have stopped half way. On a GPU, queued work or a capture may still need the plan.
  drop(failure && !gpu ? std::move(one) : plan_cache().give_back(one));
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  if (failure) std::rethrow_exception(failure);
  return bad_frame;
}

}  // namespace amasia::python

#include "python/native/call.hpp"

#include <algorithm>
#include <cmath>

#include "core/devices/runtime.hpp"
#include "core/operations/measure.hpp"
#include "python/native/columns.hpp"
#include "python/native/unlocked.hpp"

namespace amasia::python {
namespace {

Plans make_plan(const PlanKey& key, const AnyOperation& operation, const Place& place) {
  const Unlocked unlocked;
  Plans one;
  place.run([&] {
    const Device device = place.open();
    one.push_back({key,
                   device,
                   {device, operation, key.size, key.variant, {key.channels}},
                   key.place.is_captured ? place.life_of_graph() : std::weak_ptr<void>()});
    one.front().plan.allocate(ScratchFrom::caller);
  });
  return one;
}

/// The framework frees it in the stream's order, so it need only last until the work has been queued.
nb::ndarray<> borrow_scratch(nb::handle lender, const Workspace& workspace) {
  if (lender.is_none() || workspace.scratch_bytes() == 0) return {};
  const nb::object array = lender(workspace.scratch_bytes());
  return array.is_none() ? nb::ndarray<>() : nb::cast<nb::ndarray<>>(array);
}

void provide_scratch(Runtime& runtime, Workspace& workspace, const nb::ndarray<>& borrowed) {
  if (borrowed.is_valid()) {
    Surface bytes = detail::bytes_at(borrowed.data(), borrowed.nbytes());
    bytes.owner = &runtime;
    workspace.lend_scratch({nullptr, nullptr, bytes});
  } else if (!workspace.has_scratch() || workspace.lent().memory != nullptr) {
    workspace.allocate_scratch();
  }
}

Surface at_port(const Frames& frames, const Port& port, Runtime& runtime) {
  Surface surface = frames.surface();
  if (surface.type.bytes == port.type.bytes) surface.type = port.type;
  surface.owner = &runtime;
  return surface;
}

std::optional<std::size_t> first_frame_of_nan(Runtime& runtime, const Surface& output, std::size_t channels) {
  Surface corners = detail::crop(output, 0, 0, {1, channels});
  if (corners.frames > 1 && corners.frame_pitch <= INT32_MAX) corners.pitch = corners.frame_pitch;  // for one transfer
  std::vector<float> levels(output.frames * channels);
  detail::download(runtime, corners,
                   detail::host_surface(BatchView<float>(levels.data(), corners.batch_size(), channels, channels)));
  const auto found = std::ranges::find_if(levels, [](float level) { return std::isnan(level); });
  return found == levels.end() ? std::nullopt : std::optional<std::size_t>(found - levels.begin());
}

/// Calls `work(plan, place)` without the GIL, with a plan that has its scratch, and then `finish(plan)` with the GIL.
template <class Work, class Finish>
void with_plan(const Operation& operation, const Operation::Choice& choice, const Frames& input,
               const CallOptions& options, const Work& work, const Finish& finish) {
  const std::optional<int> gpu = input.cuda_device();
  const std::unique_ptr<Place> place = gpu ? on_cuda(*gpu, options.stream) : on_host(options.threads);
  const PlanKey key{operation.key(),
                    choice.operation.form().key.sample,
                    input.surface().batch_size(),
                    operation.channels_for(input.channels()).count,
                    options.variant,
                    place->key()};
  Plans one = plan_cache().take(key);
  if (one.empty()) one = make_plan(key, choice.operation, *place);

  CachedPlan& cached = one.front();
  nb::ndarray<> borrowed;
  std::exception_ptr failure;
  try {
    if (gpu) borrowed = borrow_scratch(options.lender, cached.plan.workspace());
    failure = try_without_gil(*place, [&] {
      provide_scratch(*cached.device.runtime(), cached.plan.workspace(), borrowed);
      work(cached, *place);
    });
    if (!failure && PyErr_Occurred() == nullptr) finish(cached);
  } catch (...) {
    failure = std::current_exception();
  }
  // On the host, a run may have stopped half way. On a GPU, queued work or a capture may still need the plan.
  drop(failure && !gpu ? std::move(one) : plan_cache().give_back(one));
  throw_any(failure);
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
                                const Frames* values, const CallOptions& options, bool checks_frames) {
  if (output.cuda_device() != input.cuda_device())
    throw InputError("the result's memory is on another device than the input");
  std::optional<std::size_t> bad_frame;
  with_plan(
      operation, operation.choice_for(input.dtype()), input, options,
      [&](CachedPlan& cached, const Place& place) {
        Runtime& runtime = *cached.device.runtime();
        const Form& form = cached.plan.form();
        const Surface from = at_port(input, form.inputs.front(), runtime);
        std::array<Surface, 2> to{at_port(output, form.outputs.front(), runtime)};
        if (values != nullptr) to.back() = at_port(*values, form.outputs.back(), runtime);
        for (std::size_t i = 0; i < options.repeats; ++i)
          cached.plan.run({std::span(&from, 1), std::span(to).first(values != nullptr ? 2 : 1)});
        if (!checks_frames || cached.key.place.is_captured) return;
        place.wait();
        bad_frame = first_frame_of_nan(runtime, to.front(), static_cast<std::size_t>(cached.key.channels));
      },
      [](const CachedPlan&) {});
  return bad_frame;
}

nb::dict call_for_table(const Operation& operation, std::span<const Frames* const> inputs, const CallOptions& options) {
  const Frames& first = *inputs.front();
  if (inputs.back()->cuda_device() != first.cuda_device())
    throw InputError("the arrays are on different devices: move one of them");
  const Operation::Choice& choice = operation.choice_for(inputs);
  std::span<const Object> rows;
  const auto fill_table = [&](CachedPlan& cached, const Place& place) {
    Runtime& runtime = *cached.device.runtime();
    runtime.queue().check_can_wait();
    std::vector<Surface> from;
    for (const Port& port : cached.plan.form().inputs) from.push_back(at_port(*inputs[from.size()], port, runtime));
    const auto download = [&](const MirroredTable& table, std::size_t count) {
      table.download(runtime.queue(), count);
      place.wait();
      runtime.queue().synchronize();
    };
    for (std::size_t count = likely_objects(cached.key.size);;) {
      const MirroredTable& table =
          cached.table && count <= cached.table->capacity() ? *cached.table : cached.table.emplace(runtime, count);
      cached.plan.run({from, std::span(&table.on_device(), 1)});
      download(table, 0);
      count = table.count();
      if (count > table.capacity()) continue;
      download(table, count);
      rows = table.rows();
      return;
    }
  };
  nb::dict columns;
  with_plan(operation, choice, first, options, fill_table, [&](const CachedPlan&) {
    columns = columns_of(rows, has_intensities(choice.operation), threads_or_default(options.threads));
  });
  return columns;
}

std::size_t scratch_bytes(const Operation::Choice& choice, BatchSize size, Channels channels,
                          const std::string& variant, int gpu) {
  const Unlocked unlocked;
  const std::unique_ptr<Place> place = on_cuda(gpu, 0);
  return AnyPlan(place->open(), choice.operation, size, variant, channels).workspace().scratch_bytes();
}

}  // namespace amasia::python

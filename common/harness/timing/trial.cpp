#include "harness/timing/trial.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/host/parallel_rows.hpp"
#include "core/host/stopwatch.hpp"
#include "core/operations/measure.hpp"

#ifdef AMASIA_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace amasia {
namespace {

/// Nsight shows the work under that name. Without a profiler, this costs two branches.
template <class Function>
void in_named_range([[maybe_unused]] const char* name, const Function& work) {
#ifdef AMASIA_HAS_NVTX
  nvtxRangePushA(name);
  work();
  nvtxRangePop();
#else
  work();
#endif
}

OwnedSurface allocate_pinned(Runtime& runtime, Shape shape) {
  const Memory memory = runtime.allocate_pinned(shape.bytes());
  return {nullptr, memory,
          detail::surface_in(memory.get(), 0, shape.type, shape.batch_size(), shape.size.cols, shape.size.pixels())};
}

/// One thread would take longer over a large batch than all the timed executions do.
void copy_in_parallel(void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t kPiece = std::size_t{2} << 20;
  for_each_piece(bytes, kPiece, [&](std::size_t first, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, count);
  });
}

}  // namespace

Trial::Trial(Timer& timer, const Problem& problem, const AnyImage& input, Packing layout)
    : timer_(timer),
      runtime_(timer.runtime()),
      uncounted_(problem.uncounted_stages),
      output_shape_(problem.output),
      input_(runtime_.allocate_image(problem.input.batch_size(), problem.input.type, layout)) {
  if (output_shape_.is_table()) {
    table_.emplace(runtime_, likely_objects(problem.input.batch_size()));
  } else {
    output_ = runtime_.allocate_image(output_shape_.batch_size(), output_shape_.type, layout);
    if (!runtime_.is_host()) pinned_output_ = allocate_pinned(runtime_, output_shape_);
  }
  if (runtime_.is_host()) {
    runtime_.queue().upload(surface_of(input), input_.surface);
    return;
  }
  pinned_input_ = allocate_pinned(runtime_, problem.input);
  copy_in_parallel(pinned_input_.memory.get(), input.bytes(), problem.input.bytes());
}

void Trial::start_download() {
  if (table_) table_->download(runtime_.queue());
  if (pinned_output_.memory) runtime_.queue().download(output_.surface, pinned_output_.surface);
}

void Trial::poison() {
  const Surface output = table_ ? table_->bytes() : output_.surface;
  runtime_.queue().fill(output.memory, kPoison, padded_bytes(output));
}

void Trial::run(std::span<const Stage> stages) const {
  for (const Stage& stage : stages) {
    in_named_range(stage.name.c_str(),
                   [&] { stage.run({input_.surface, table_ ? table_->on_device() : output_.surface}); });
  }
}

std::span<const Stage> Trial::counted(const Stages& stages) const {
  const auto is_counted = [&](const Stage& stage) { return std::ranges::count(uncounted_, stage.name) == 0; };
  return {std::find_if(stages.begin(), stages.end(), is_counted),
          std::find_if(stages.rbegin(), stages.rend(), is_counted).base()};
}

std::vector<StageTime> Trial::time_stages(const Stages& stages, CacheEvictor* evictor) {
  std::vector<StageTime> times = time_stages_once(stages, evictor);
  if (!table_) return times;
  const std::size_t count = table_->count();
  if (count > table_->capacity()) {
    table_.emplace(runtime_, count);
    return time_stages_once(stages, evictor);
  }
  table_->shrink_to(count);
  return times;
}

void Trial::warm_link(double seconds) {
  for (const Stopwatch clock; !runtime_.is_host() && clock.elapsed() < seconds;) {
    runtime_.queue().upload(pinned_input_.surface, input_.surface);
    runtime_.queue().synchronize();
  }
}

std::vector<StageTime> Trial::time_stages_once(const Stages& stages, CacheEvictor* evictor) {
  std::vector<std::string> names;
  std::vector<Work> regions;
  const auto add = [&](const std::string& name, Work work) {
    names.push_back(name);
    regions.push_back(std::move(work));
  };
  const auto add_transfer = [&](const char* name, const Work& work) { add(name, [=] { in_named_range(name, work); }); };
  const bool transfers = !runtime_.is_host();
  const std::span<const Stage> compute = counted(stages);

  if (transfers) add_transfer("upload", [&] { runtime_.queue().upload(pinned_input_.surface, input_.surface); });
  for (const Stage& stage : stages) {
    if (evictor != nullptr && &stage == compute.data()) add("", [=] { evictor->evict(); });
    const bool is_counted = &stage >= compute.data() && &stage <= &compute.back();
    const std::string counted_name = compute.size() == 1 ? "compute" : "compute: " + stage.name;
    add(is_counted ? counted_name : stage.name, [&] { run({&stage, 1}); });
  }
  if (transfers) add_transfer("download", [&] { start_download(); });

  const std::vector<double> seconds = timer_.time(regions);
  std::vector<StageTime> times;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) add_time(times, names[i], seconds[i]);
  }
  if (!transfers) {
    times.insert(times.begin(), {"upload", 0});
    times.push_back({"download", 0});
  }
  return times;
}

double Trial::time_compute(const Stages& stages, CacheEvictor* evictor) {
  const std::span<const Stage> compute = counted(stages);
  run({stages.data(), compute.data()});
  if (evictor != nullptr) evictor->evict();
  const std::array<Work, 1> region = {[&] { run(compute); }};
  const double seconds = timer_.time(region).front();
  run({compute.data() + compute.size(), stages.data() + stages.size()});
  return seconds;
}

AnyImage Trial::downloaded() const {
  if (table_) return std::vector(table_->rows().begin(), table_->rows().end());
  AnyImage image(output_shape_);
  if (runtime_.is_host()) {
    runtime_.queue().download(output_.surface, surface_of(image));
  } else {
    copy_in_parallel(image.bytes(), pinned_output_.memory.get(), output_shape_.bytes());
  }
  return image;
}

AnyImage Trial::download() {
  start_download();
  runtime_.queue().synchronize();
  return downloaded();
}

AnyImage Trial::output_of(const Stages& stages) {
  poison();
  run(stages);
  return download();
}

}  // namespace amasia

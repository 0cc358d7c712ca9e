#include "harness/running/job_run.hpp"

#include <algorithm>

#include "amasia/error.hpp"
#include "core/host/host_memory.hpp"
#include "core/plans/any_plan.hpp"
#include "harness/records/machine.hpp"
#include "harness/records/thumbnail.hpp"
#include "harness/running/binding.hpp"
#include "harness/running/job_input.hpp"
#include "harness/running/legs.hpp"
#include "harness/sensors/core_waits.hpp"
#include "harness/timing/pauses.hpp"
#include "harness/timing/peak_rates.hpp"
#include "harness/timing/streamed.hpp"

namespace amasia {
namespace {

class JobRun {
 public:
  JobRun(Job job, const Client& client) : job_(std::move(job)), client_(client) {}

  Status run(const Backend& backend) {
    try {
      read_input();
      check_variant(backend);
      use_device(backend.open(job_.device, job_.threads), backend);
    } catch (const OutOfDeviceMemory& error) {
      record_skipped(error);
      throw;
    } catch (const OutOfHostMemory& error) {
      record_skipped(error);
      throw;
    }
    timeline_.close("freeing");
    if (result_.is_timed()) result_.stages = timeline_.stages();
    deliver();
    return result_.status;
  }

 private:
  [[nodiscard]] Reference reference() const {
    if (!job_.verify) return Reference::none;
    return client_.saved_reference ? Reference::saved : Reference::computed;
  }

  void read_input() {
    client_.variant_is_working(false);
    input_ = make_input(job_.task, reference(), timeline_, client_.input_context);
    problem_ = job_.task.problem();
    client_.variant_is_working(true);
  }

  void check_variant(const Backend& backend) const {
    if (std::ranges::count(variants_of(backend.implementations(), problem_.operation.form().key), job_.variant) == 0) {
      throw InputError("the variant '" + job_.variant + "' is for another type of sample (see --help)");
    }
  }

  void note_device(const Instruments& instruments) {
    describe_device(instruments.runtime().info(), result_);
    Target& target = result_.target;
    if (target.threads > 0) target.threads_withheld = std::max(0, job_.threads.value_or(0) - target.threads);
    for (auto& fact : instruments.facts()) result_.device_facts.push_back(std::move(fact));
  }

  void use_device(const Device& device, const Backend& backend) {
    Runtime& runtime = *device.runtime();
    if (backend.tunable) backend.tunable->configure(device, job_.kernels);
    const std::unique_ptr<Instruments> instruments = backend.instruments(device);
    note_device(*instruments);
    timeline_.close("device start-up");

    std::optional<AnyPlan> plan(std::in_place, device, problem_.operation, problem_.input.batch_size(), job_.variant);
    result_.kernel_path = plan->kernel_path();
    const bool is_unstaged = !problem_.uncounted_stages.empty() && plan->stages().size() == 1;
    timeline_.close("kernel compilation");
    plan->allocate();
    const std::size_t scratch_bytes = plan->workspace().own_bytes();
    if (!device.info().is_gpu) {
      const std::size_t second_copies = runtime.is_host() ? 0 : problem_.input.bytes() + problem_.output.bytes();
      require_host_memory(working_bytes(problem_, reference()) + second_copies + scratch_bytes);
    }
    // Before the images are touched, which puts each page next to its thread.
    std::optional<BoundThreads> bound(std::in_place, *instruments, backend.has_own_kernel);
    bound->describe(result_.device_facts);
    Timer timer(*instruments);
    Trial trial(timer, problem_, input_, job_.task.layout);
    timeline_.close("allocation");

    Measurement measurement = job_.once ? timer.by_one_clock([&] { return measure_once(trial, plan->stages()); })
                                        : repeat(timer, trial, plan->stages());
    for (const auto& [name, seconds] : measurement.stages) timeline_.carve(name, seconds);
    StreamedMeasurement streamed;
    if (job_.timing.streamed) {
      require_host_memory(problem_.output.bytes());
      streamed = measure_streamed(device, problem_, job_.variant, input_, job_.timing.repetition, measurement.is_long);
    }
    bound.reset();
    timeline_.close("benchmark overhead");

    client_.variant_is_working(false);
    const RunShorter run_shorter = [&](const AnyOperation& shorter) {
      client_.variant_is_working(true);
      plan.reset();  // so that only one has scratch memory at a time
      AnyImage output = trial.output_of(
          plan.emplace(allocated_plan(device, shorter, problem_.input.batch_size(), job_.variant)).stages());
      client_.variant_is_working(false);
      return output;
    };
    verify(measurement.output, run_shorter);
    // The same bits need no second look. A user's kernel may rightly give others for pieces of another size.
    if (job_.timing.streamed && result_.status == Status::verified &&
        !compare_images(streamed.output, measurement.output, 0).holds()) {
      verify(streamed.output, run_shorter);
      if (result_.status == Status::wrong) result_.message.insert(0, "as a stream, ");
    }
    timeline_.close("verification");
    client_.take_output(measurement.output, result_.status);
    if (result_.status == Status::wrong) {
      result_.energy.reset();
      result_.ceilings.clear();
      result_.waiting_threads.reset();
    } else {
      keep(std::move(measurement), timer, scratch_bytes);
      keep(streamed);
      result_.unstaged = is_unstaged;
    }
    timeline_.close("saving");
    client_.variant_is_working(true);
  }

  Measurement repeat(Timer& timer, Trial& trial, const Stages& stages) {
    Runtime& runtime = timer.runtime();
    const Repetition& repetition = job_.timing.repetition;
    NvidiaSensors sensors(runtime.info().uuid);
    client_.before_timing();
    const Amounts known = client_.known_ceilings(runtime.info());
    if ((job_.timing.streamed || (!known.contains("memory") && client_.wants_details)) && !runtime.is_host())
      result_.link = measure_link(runtime);
    Measurement measurement = timer.by_one_clock([&] {
      result_.ceilings = known.empty() ? without_pauses([&] { return measure_peak_rates(timer); }) : known;
      if (!known.contains("memory")) result_.ceilings["memory"] = CopyCeiling(timer).bytes_per_second();
      result_.copy_bytes_per_second = result_.ceilings["memory"];
      std::optional<CacheEvictor> evictor;
      if (!repetition.warm || runtime.info().is_gpu) evictor.emplace(timer.instruments());
      const CoreWaits waits;
      Measurement measured =
          measure(trial, stages, repetition, evictor ? &*evictor : nullptr, [&] { sensors.sample(); });
      if (!runtime.info().is_gpu) result_.waiting_threads = waits.waiting_threads();
      return measured;
    });
    result_.cache = repetition.warm ? "warm" : "cold";
    result_.telemetry = sensors.summary();
    result_.throttled = sensors.was_throttled();
    result_.shared_gpu = sensors.was_shared();
    if (!job_.timing.energy) return measurement;

    trial.poison();
    const EnergyCounter counter = runtime.info().is_gpu ? nvml_counter(sensors) : rapl_counter();
    const auto execute = [&](int count) {
      for (int i = 0; i < count; ++i) trial.run(stages);
      runtime.queue().synchronize();
    };
    result_.energy = without_pauses([&] { return measure_energy(counter, execute, job_.task.frames); });
    // The timed output is the one that is verified, and the same work gives the same bits.
    if (result_.has_energy() && !compare_images(trial.download(), measurement.output, 0).holds()) {
      throw DeviceError("the output changed while the energy was measured");
    }
    return measurement;
  }

  void verify(const AnyImage& output, const RunShorter& run_shorter) {
    if (client_.wants_details) result_.input_checksum = checksum(input_);
    result_.status = Status::unverified;
    if (!job_.verify) return;
    const Agreement whole =
        compare_images(output,
                       client_.saved_reference ? client_.saved_reference(problem_.reference_shape())
                                               : compute_reference(problem_, input_, client_.say_progress),
                       problem_.tolerances(input_));
    const Agreement agreement = verify_in_legs(problem_, whole, input_, output, run_shorter, client_.say_progress);
    result_.agreement = agreement;
    result_.status = agreement.holds() ? Status::verified : Status::wrong;
    if (!agreement.holds()) result_.message = describe(agreement);
  }

  void keep(Measurement measurement, const Timer& timer, std::size_t scratch_bytes) {
    result_.compute = std::move(measurement.compute);
    result_.end_to_end = std::move(measurement.end_to_end);
    result_.timer = timer.clock();
    result_.timer_fault = timer.fault();
    result_.least_bytes = problem_.least_bytes;
    result_.work = problem_.work_on(timer.runtime().info());
    result_.scratch_bytes = scratch_bytes;
    if (client_.wants_details && result_.status == Status::verified) {
      const Size size = job_.task.size;
      thumbnails_ = {{job_.task.key(), thumbnail_of(input_, size), thumbnail_of(measurement.output, size)}};
    }
  }

  void keep(const StreamedMeasurement& streamed) {
    result_.streamed = streamed.seconds;
    if (result_.streamed.empty() || !result_.link) return;
    result_.link_seconds = result_.link->least_seconds(static_cast<double>(problem_.input.bytes()),
                                                       static_cast<double>(streamed.output.shape().bytes()));
  }

  void record_skipped(const std::exception& cause) {
    if (job_.task.size == Size{}) return;  // a file too large to read has no case yet
    result_.status = Status::skipped;
    result_.message = cause.what();
    deliver();
  }

  void deliver() {
    result_.key = job_.task.key();
    result_.parameters = job_.task.problem().parameters;
    result_.input = job_.task.source.description();
    result_.variant = job_.variant;
    client_.take_record({.machine = describe_machine(), .results = {result_}, .thumbnails = thumbnails_});
  }

  Job job_;
  const Client& client_;
  Timeline timeline_;
  AnyImage input_;
  Problem problem_;
  Result result_;
  std::vector<Thumbnails> thumbnails_;
};

}  // namespace

Status run_job(Job job, const Backend& backend, const Client& client) {
  return JobRun(std::move(job), client).run(backend);
}

}  // namespace amasia

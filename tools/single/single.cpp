#include "tools/single/single.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include <csignal>

#include "amasia/error.hpp"
#include "amasia/image_file.hpp"
#include "core/host_memory.hpp"
#include "files/frames.hpp"
#include "files/output_file.hpp"
#include "files/whole_file.hpp"
#include "harness/records/machine.hpp"
#include "harness/records/thumbnail.hpp"
#include "tools/shared/exit_status.hpp"
#include "tools/single/options.hpp"
#include "tools/single/summary.hpp"
#include "tools/single/timeline.hpp"

namespace amasia {
namespace {

/// One run of a binary, from reading the input to freeing the device.
class SingleRun {
 public:
  SingleRun(const Algorithm& algorithm, SingleOptions options)
      : options_(std::move(options)), case_{&algorithm, options_.arguments, options_.source} {}

  int run(const Backend& backend) {
    check_paths();
    try {
      read_input();
      if (!options_.suite.save_reference.empty()) {
        write_samples(options_.suite.save_reference, problem_.reference(input_));
        write_record();
        return kDone;
      }
      use_device(backend.open(options_.device, options_.threads));
    } catch (const OutOfDeviceMemory& error) {
      record_skipped(error);
      throw;
    } catch (const OutOfHostMemory& error) {
      record_skipped(error);
      throw;
    }
    timeline_.close("freeing");

    if (result_.is_timed()) result_.stages = timeline_.stages();
    print_summary(result_);
    write_record();
    if (result_.status != Status::wrong) return kDone;
    fmt::print(stderr, "The output is wrong: {}\n", result_.message);
    return kWrongResult;
  }

 private:
  void check_paths() const {
    if (options_.suite.samples.empty() && options_.suite.save_reference.empty()) check_image_path(options_.output);
    if (!options_.json.empty()) check_writable(options_.json);
  }

  void read_input() {
    const Setting setting = case_.algorithm->configure(case_.arguments);
    // Where the size is known, a bad region or too little memory is refused before the input is made.
    const Size size = options_.size.value_or(case_.algorithm->default_size);
    const bool is_known = options_.size || case_.source.file.empty();
    if (is_known) pose_problem(size);
    std::string conversion;
    input_ = load(case_.source, size, setting.float_input, &conversion);
    if (!conversion.empty()) fmt::print("Converted:   {}\n", conversion);
    if (!is_known) pose_problem(surface_of(input_).size);
    problem_.check_input(input_);
    timeline_.close("reading");
    input_ = resize(std::move(input_), case_.size);
    timeline_.close("resizing");
  }

  void pose_problem(Size size) {
    case_.size = size;
    problem_ = case_.problem();
    result_ = case_.blank_result();
    result_.variant = options_.variant;
    const std::size_t unread = surface_of(input_).size == size ? 0 : problem_.input.bytes();
    require_host_memory(unread + working_bytes());
  }

  /// The least host memory that is still to be filled: the device's or the pinned images, the output, and its check.
  [[nodiscard]] std::size_t working_bytes() const {
    const std::size_t reference_scratch = options_.suite.reference.empty() ? problem_.reference_scratch_bytes : 0;
    return problem_.input.bytes() + 2 * problem_.output.bytes() +
           (options_.verify ? problem_.output.bytes() + reference_scratch : 0);
  }

  void use_device(const Device& device) {
    Runtime& runtime = *device.runtime();
    describe_device(device.info(), result_);
    for (auto& fact : runtime.facts()) result_.device_facts.push_back(std::move(fact));
    timeline_.close("device start-up");

    const double allocating = runtime.allocations().seconds;
    const detail::AnyPlan plan(device, problem_.operation, problem_.input.size, problem_.output.size, options_.variant);
    timeline_.carve("kernel compilation", 0);  // keeps the stages in order
    timeline_.carve("allocation", runtime.allocations().seconds - allocating);
    timeline_.close("kernel compilation");
    if (!device.info().is_gpu) {
      const std::size_t second_copies = runtime.is_host() ? 0 : problem_.input.bytes() + problem_.output.bytes();
      require_host_memory(working_bytes() + second_copies + plan.scratch_bytes());
    }
    Trial trial(device, problem_, input_);
    timeline_.close("allocation");

    Measurement measurement =
        options_.once ? measure_once(trial, plan.stages()) : repeat(runtime, trial, plan.stages());
    for (const auto& [name, seconds] : measurement.stages) timeline_.carve(name, seconds);
    timeline_.close("benchmark overhead");
    verify(measurement.output);
    timeline_.close("verification");
    save(measurement.output);
    timeline_.close("saving");

    if (result_.status == Status::wrong) {
      result_.energy.reset();
      return;
    }
    result_.compute = std::move(measurement.compute);
    result_.end_to_end = std::move(measurement.end_to_end);
    result_.least_bytes = problem_.least_bytes;
    result_.scratch_bytes = plan.scratch_bytes();
    if (!options_.json.empty() && result_.status == Status::verified) {
      thumbnails_ = {{result_.label, thumbnail_of(input_, case_.size), thumbnail_of(measurement.output, case_.size)}};
      timeline_.close("saving");
    }
  }

  Measurement repeat(Runtime& runtime, Trial& trial, const Pipeline& pipeline) {
    const Repetition& repetition = options_.timing.repetition;
    NvidiaSensors sensors(runtime.info().uuid);
    if (options_.suite.wait) static_cast<void>(std::raise(SIGSTOP));
    const std::optional<double> known = options_.suite.copy_bytes_per_second;
    result_.copy_bytes_per_second = known ? *known : CopyCeiling(runtime).bytes_per_second();
    std::optional<CacheEvictor> evictor;
    if (!repetition.warm || runtime.info().is_gpu) evictor.emplace(runtime);
    Measurement measurement =
        measure(trial, pipeline, repetition, evictor ? &*evictor : nullptr, [&] { sensors.sample(); });
    result_.cache = repetition.warm ? "warm" : "cold";
    result_.telemetry = sensors.summary();
    result_.throttled = sensors.was_throttled();
    if (!options_.timing.energy) return measurement;

    trial.poison();
    result_.energy = measure_energy(runtime.info().is_gpu ? nvml_counter(sensors) : rapl_counter(), [&](int count) {
      for (int i = 0; i < count; ++i) trial.run(pipeline);
      runtime.synchronize();
    });
    // The timed output is the one that is verified, and the same work gives the same bits.
    if (result_.energy->is_measured() && !compare_images(trial.download(), measurement.output, 0).holds()) {
      throw DeviceError("the output changed while the energy was measured");
    }
    return measurement;
  }

  void verify(const AnyImage& output) {
    if (!options_.json.empty()) result_.input_checksum = checksum(input_);
    result_.status = Status::unverified;
    if (!options_.verify) return;
    const std::string& saved = options_.suite.reference;
    const AnyImage expected = saved.empty() ? problem_.reference(input_) : read_samples(saved, problem_.output);
    const Agreement agreement = compare_images(output, expected, problem_.tolerance);
    result_.agreement = agreement;
    result_.status = agreement.holds() ? Status::verified : Status::wrong;
    if (!agreement.holds()) result_.message = describe(agreement);
  }

  void save(const AnyImage& output) const {
    if (!options_.suite.samples.empty()) {
      write_samples(options_.suite.samples, output);
    } else if (result_.status != Status::wrong) {
      std::visit([&](const auto& image) { write_image(options_.output, image.view()); }, output);
    }
  }

  void record_skipped(const std::exception& cause) {
    if (result_.algorithm.empty()) return;  // a file too large to read has no case yet
    result_.status = Status::skipped;
    result_.message = cause.what();
    write_record();
  }

  void write_record() const {
    if (options_.json.empty()) return;
    write_file(options_.json,
               {to_json({.machine = describe_machine(), .results = {result_}, .thumbnails = thumbnails_})});
  }

  SingleOptions options_;
  Case case_;
  Timeline timeline_;
  AnyImage input_;
  Problem problem_;
  Result result_;
  std::vector<Thumbnails> thumbnails_;
};

/// A record with one blank result for each device, or with the reason that there is none.
Record list_devices(const Backend& backend) {
  Record record;
  try {
    for (const DeviceInfo& device : backend.devices()) describe_device(device, record.results.emplace_back());
  } catch (const DeviceError& error) {
    record.skipped_backends.push_back({backend.name, error.what()});
  }
  return record;
}

}  // namespace

int single_main(int argc, const char* const* argv, const std::string& algorithm_name, const Backend& backend) {
  const std::string program = algorithm_name + "_" + backend.name;
  return guarded_main(program, [&] {
    const Algorithm& algorithm = find_algorithm(algorithm_name);
    std::optional<SingleOptions> options = parse_single(argc, argv, algorithm, program);
    if (!options) return kDone;
    // If the suite is killed, its child must not go on to disturb the next run.
    if (!options->suite.samples.empty() || !options->suite.save_reference.empty()) prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!options->suite.list_devices) return SingleRun(algorithm, std::move(*options)).run(backend);
    write_file(options->json, {to_json(list_devices(backend))});
    return kDone;
  });
}

}  // namespace amasia

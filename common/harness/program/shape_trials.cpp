#include "harness/program/shape_trials.hpp"

#include "core/host/stopwatch.hpp"
#include "core/plans/any_plan.hpp"
#include "core/text/format.hpp"
#include "harness/program/suite_link.hpp"
#include "harness/program/tuning_protocol.hpp"
#include "harness/running/job_input.hpp"
#include "harness/running/legs.hpp"
#include "harness/timing/pauses.hpp"
#include "harness/timing/trial.hpp"

namespace amasia {
namespace {

/// No strip, tile or vector divides it, and its packed rows start anywhere.
constexpr BatchSize kAwkwardSize{3, {131, 277}};

/// A problem on a device, with what its output must be.
class Exam {
 public:
  Exam(Device device, Timer& timer, const Job& job, Problem problem, AnyImage input, AnyImage reference, Packing layout)
      : device_(std::move(device)),
        variant_(job.variant),
        problem_(std::move(problem)),
        input_(std::move(input)),
        reference_(std::move(reference)),
        trial_(timer, problem_, input_, layout) {}

  [[nodiscard]] AnyPlan plan() const { return plan_for(problem_.operation); }
  Trial& trial() { return trial_; }

  /// How the output that is on the device is wrong, or "".
  std::string fault() {
    const AnyImage output = trial_.download();
    const auto run_shorter = [&](const AnyOperation& shorter) {
      const AnyPlan leg = plan_for(shorter);
      return trial_.output_of(leg.stages());
    };
    const Agreement agreement =
        verify_in_legs(problem_, compare_images(output, reference_, problem_.tolerances(input_)), input_, output,
                       run_shorter, [](const std::string&) {});
    return agreement.holds() ? "" : "wrong at " + format_size(problem_.input.batch_size()) + ": " + describe(agreement);
  }

  std::string fault_of(const AnyPlan& plan) {
    trial_.poison();
    trial_.time_stages(plan.stages(), nullptr);
    return fault();
  }

 private:
  [[nodiscard]] AnyPlan plan_for(const AnyOperation& operation) const {
    return allocated_plan(device_, operation, problem_.input.batch_size(), variant_);
  }

  Device device_;
  std::string variant_;
  Problem problem_;
  AnyImage input_;
  AnyImage reference_;
  Trial trial_;
};

/// The challenger runs last, so that its output stays on the device.
Duel fight(Trial& trial, CacheEvictor& evictor, const Stages& usual, const Stages& challenger, std::size_t pairs) {
  constexpr double kSecondsForEach = 0.005;  // short kernels get more pairs, since their timers are coarse
  constexpr double kHopeless = 2;
  const auto time = [&](const Stages& stages) {
    return without_pauses([&] {
      trial.poison();
      return trial.time_compute(stages, &evictor);
    });
  };
  time(challenger);  // some drivers compile at the first launch
  Duel duel;
  for (const Stopwatch clock;
       duel.seconds.size() < pairs || clock.elapsed() < kSecondsForEach * static_cast<double>(pairs);) {
    duel.default_seconds.push_back(time(usual));
    duel.seconds.push_back(time(challenger));
    if (std::ranges::min(duel.seconds) > kHopeless * median(duel.default_seconds)) break;
  }
  return duel;
}

}  // namespace

std::string try_shapes(Job job, const Backend& backend, const std::string& reference_path) {
  send(Message::preparing);
  Timeline unused;
  const AnyImage input = make_input(job.task, Reference::saved, unused);
  const Problem problem = job.task.problem();
  const Problem awkward = job.task.algorithm->configure(job.task.arguments).at(kAwkwardSize.frame, kAwkwardSize.frames);
  const AnyImage noise = load({.pattern = "noise"}, awkward.input);
  const AnyImage reference = read_samples(reference_path, problem.reference_shape());
  const AnyImage awkward_reference = awkward.reference(noise);

  send(Message::working);
  const Device device = backend.open(job.device, job.threads);
  if (!backend.tunable) throw InputError("this backend has no work shapes");
  const Tunable& tunable = *backend.tunable;
  tunable.configure(device, job.kernels);
  const std::unique_ptr<Instruments> instruments = backend.instruments(device);
  Timer timer(*instruments);
  CacheEvictor evictor(*instruments);
  Exam timed(device, timer, job, problem, input, reference, job.task.layout);
  Exam other(device, timer, job, awkward, noise, awkward_reference, Packing::packed);
  const AnyPlan usual = timed.plan();
  const std::optional<ShapeKey>& key = usual.shape_key();
  if (!key) throw InputError("this kernel has no work shape");
  if (std::string fault = timed.fault_of(usual); !fault.empty()) return fault;

  for (std::string reply = ask(Message::question, to_text(tunable.choices(device, *key))); !reply.empty();) {
    send(Message::working);
    const auto [shape, pairs] = parse_challenge(reply);
    tunable.configure(device, {tuning_with(device.info().name, *key, shape), job.kernels.portable});
    const AnyPlan challenger = timed.plan();
    const Duel duel =
        timer.by_one_clock([&] { return fight(timed.trial(), evictor, usual.stages(), challenger.stages(), pairs); });
    if (median(duel.ratios()) < 1) {
      if (std::string fault = timed.fault(); !fault.empty()) return fault;
      if (std::string fault = other.fault_of(other.plan()); !fault.empty()) return fault;
    }
    reply = ask(Message::question, to_text(duel));
  }
  return "";
}

}  // namespace amasia

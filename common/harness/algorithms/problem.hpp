#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/operations/any_operation.hpp"
#include "core/text/facts.hpp"
#include "harness/any_image.hpp"
#include "harness/resources.hpp"

namespace amasia {

struct Problem;

/// A reference calls this after each of its steps, for any frame and from any thread.
using AfterStep = std::function<void()>;

/// How to verify an iteration whose rounding errors can grow until two right programs disagree: a few steps at a time.
struct Legs {
  int most_steps_unhalved = 0;  ///< so few that rounding cannot grow past the tolerance
  /// The same problem for one frame, with that many steps.
  std::function<Problem(int steps)> shortened;
};

/// An algorithm with checked parameters at one size: all that the harness needs to run, verify and rate it.
struct Problem {
  AnyOperation operation;
  Shape input;
  Shape output;
  SampleType reference_type = SampleType::u8;  ///< the output's, unless the reference is left unrounded
  std::function<AnyImage(const AnyImage& frame, const AfterStep&)> frame_reference{};
  Facts parameters{};
  double least_bytes = 0;  ///< what any implementation must move to and from memory
  /// What the best method that we know does for all the frames, beside moving those bytes.
  Amounts work{};
  std::size_t passes = 1;                   ///< over the batch, of which each must wait for the one before
  double tolerance = 0;                     ///< whatever the input
  double tolerance_at_255 = 0;              ///< a further part, in proportion to each frame's largest finite magnitude
  std::size_t reference_scratch_bytes = 0;  ///< the host memory that the reference needs beside its two images
  /// Stages that prepare or convert, and are left out of the compute time.
  std::vector<std::string> uncounted_stages{};
  /// Throws InputError for pixels on which the algorithm is not defined.
  std::function<void(const AnyImage&)> check_input = [](const AnyImage&) {};
  int steps = 1;  ///< of the reference, for each frame
  std::optional<Legs> legs{};

  [[nodiscard]] Shape reference_shape() const { return {output.size, reference_type, output.frames}; }
  /// `work` with the bytes and the launches, as that device does it.
  [[nodiscard]] Amounts work_on(const DeviceInfo& device) const;
  /// For compare_images().
  [[nodiscard]] std::vector<double> tolerances(const AnyImage& frames) const;
  /// What each frame gives alone.
  [[nodiscard]] AnyImage reference(const AnyImage& frames, const AfterStep& after_step = [] {}) const;
};

/// A problem for one frame, made into one for that many.
Problem for_frames(Problem problem, std::size_t frames);

/// For one frame, with what follows from the operation's signature.
Problem problem_of(const AnyOperation& operation, Size size);

/// The same with its reference, for samples of `Input`. `reference(operation, input)` is its definition. One
/// that has several steps takes an AfterStep too.
template <class Input, class Operation, class Reference>
Problem pose(const Operation& operation, Size size, Reference reference) {
  const auto of_frame = [=](const AnyImage& frame, const AfterStep& after_step) {
    const ImageView<const Input> input = frame.view<const Input>().frame(0);
    if constexpr (std::is_invocable_v<Reference, Operation, ImageView<const Input>, AfterStep>) {
      return reference(operation, input, after_step);
    } else {
      auto output = reference(operation, input);
      after_step();
      return output;
    }
  };
  using Sample = std::remove_pointer_t<decltype(of_frame({}, {}).data())>;
  Problem problem = problem_of({operation, SampleType::of<Input>()}, size);
  problem.reference_type = SampleType::of<Sample>();
  problem.frame_reference = of_frame;
  return problem;
}

}  // namespace amasia

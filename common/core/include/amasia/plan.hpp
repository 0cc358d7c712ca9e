#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "amasia/device.hpp"

namespace amasia {

enum class Variant : std::uint8_t {
  plain,  ///< the textbook parallel code, with the same structure in every backend
  tuned,  ///< the fastest code that we can write
};

namespace detail {
class AnyPlan;

struct Operands {
  Surface input;
  Surface output;
  Surface second_input{};
};

std::shared_ptr<AnyPlan> make_plan(const Device& device, const std::any& operation, BatchSize input, Size output,
                                   Variant variant);
void run_plan(AnyPlan& plan, const Operands& operands);
std::size_t scratch_bytes(const AnyPlan& plan);
}  // namespace detail

/// An operation, such as Sobel, made ready for one device, one input size and one number of frames. It owns its scratch
/// memory and compiled kernels, and runs any number of times. Using one that has been moved from throws InputError.
template <class Operation>
class Plan {
 public:
  using Input = typename Operation::Input;
  using Output = typename Operation::Output;

  /// Throws InputError if the size or a parameter is out of range.
  Plan(const Device& device, BatchSize input, const Operation& operation = {}, Variant variant = Variant::tuned)
      : output_(input.frames, operation.output_size(input.frame)),
        plan_(detail::make_plan(device, operation, input, output_.frame, variant)) {}
  Plan(const Device& device, Size input, const Operation& operation = {}, Variant variant = Variant::tuned)
      : Plan(device, BatchSize(input), operation, variant) {}

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  Plan(Plan&&) noexcept = default;
  Plan& operator=(Plan&&) noexcept = default;
  ~Plan() = default;

  /// Of one frame.
  [[nodiscard]] Size output_size() const { return output_.frame; }
  [[nodiscard]] BatchSize output_batch_size() const { return output_; }
  [[nodiscard]] std::size_t scratch_bytes() const { return detail::scratch_bytes(plan()); }

  /// Queues the operation on every frame, and allocates no device memory. The output must not overlap an input.
  void run(DeviceView<const Input> input, DeviceView<Output> output)
    requires(Operation::kInputs == 1)
  {
    detail::run_plan(plan(), {input.surface(), output.surface()});
  }

  void run(DeviceView<const Input> first, DeviceView<const Input> second, DeviceView<Output> output)
    requires(Operation::kInputs == 2)
  {
    detail::run_plan(plan(), {first.surface(), output.surface(), second.surface()});
  }

 private:
  [[nodiscard]] detail::AnyPlan& plan() const {
    return plan_ ? *plan_ : throw InputError("the plan has been moved from");
  }

  BatchSize output_;
  std::shared_ptr<detail::AnyPlan> plan_;
};

}  // namespace amasia

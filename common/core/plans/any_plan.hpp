#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/devices/runtime.hpp"
#include "core/operations/any_operation.hpp"

namespace amasia {

using detail::AnyPlan;

/// What stands behind a Plan of any operation.
class detail::AnyPlan {
 public:
  /// It has no memory yet: see workspace(). Throws InputError if the size or a parameter is out of range.
  /// `frames_in_call` is for a plan that takes a piece of a WholeCall.
  AnyPlan(const Device& device, const AnyOperation& operation, BatchSize input, const Implementation& implementation,
          Channels channels = {}, std::optional<std::size_t> frames_in_call = {});
  AnyPlan(const Device& device, const AnyOperation& operation, BatchSize input, std::string_view variant,
          Channels channels = {}, std::optional<std::size_t> frames_in_call = {});

  /// Gives it its state, and its scratch unless that comes from the caller.
  void allocate(ScratchFrom scratch = ScratchFrom::plan);
  [[nodiscard]] Workspace& workspace() const { return *workspace_; }

  /// Throws InputError unless the operands suit this plan.
  void run(const Operands& operands);

  [[nodiscard]] const Form& form() const { return operation_.form(); }
  [[nodiscard]] BatchSize input_size() const { return input_; }
  /// The inputs and then the outputs.
  [[nodiscard]] std::vector<std::pair<Port, BatchSize>> ports() const;
  [[nodiscard]] BatchSize output_size(std::size_t index = 0) const { return outputs_.at(index); }
  [[nodiscard]] const Stages& stages() const { return pipeline_.stages; }
  [[nodiscard]] const std::optional<ShapeKey>& shape_key() const { return pipeline_.shape_key; }
  /// Which code runs, for a result's record.
  [[nodiscard]] std::string kernel_path() const;

 private:
  void check_port(std::string_view role, const Port& port, const Surface& surface, BatchSize expected) const;
  void check_overlaps(const Operands& operands) const;
  void check(const Operands& operands) const;

  Device device_;
  AnyOperation operation_;  ///< which keeps a chain's form alive
  BatchSize input_;
  std::vector<BatchSize> outputs_;
  std::unique_ptr<Workspace> workspace_;
  Pipeline pipeline_;
};

/// A plan with all its memory.
template <class Which>
AnyPlan allocated_plan(const Device& device, const AnyOperation& operation, BatchSize input, const Which& variant) {
  AnyPlan plan(device, operation, input, variant);
  plan.allocate();
  return plan;
}

}  // namespace amasia

// What a variant gives for an operation, and how a backend lists its variants.

#pragma once

#include <any>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/plan.hpp"
#include "core/operations/form_key.hpp"
#include "core/planning/work_shapes.hpp"
#include "core/plans/workspace.hpp"

namespace amasia {

/// The surfaces at an operation's ports, for one run.
class Operands {
 public:
  Operands(std::span<const Surface> inputs, std::span<const Surface> outputs, std::size_t first_frame = 0)
      : inputs_(inputs), outputs_(outputs), first_frame_(first_frame) {}
  Operands(const Surface& input, const Surface& output) : inputs_(&input, 1), outputs_(&output, 1) {}

  [[nodiscard]] const Surface& input(std::size_t index = 0) const { return inputs_[index]; }
  [[nodiscard]] const Surface& output(std::size_t index = 0) const { return outputs_[index]; }
  [[nodiscard]] std::span<const Surface> inputs() const { return inputs_; }
  [[nodiscard]] std::span<const Surface> outputs() const { return outputs_; }
  /// An optional one may have been left out.
  [[nodiscard]] bool has_output(std::size_t index) const { return index < outputs_.size(); }
  /// One that was left out has no memory.
  [[nodiscard]] Surface output_if_any(std::size_t index) const { return has_output(index) ? output(index) : Surface{}; }
  /// Where these frames start in a batch that runs in turns. After the first turn, a table keeps its earlier rows.
  [[nodiscard]] std::size_t first_frame() const { return first_frame_; }

 private:
  std::span<const Surface> inputs_;
  std::span<const Surface> outputs_;
  std::size_t first_frame_ = 0;
};

/// One named part of a variant's work. Its function owns, by capture, the kernels that it needs. A name recurs in a
/// batch that runs in turns.
struct Stage {
  std::string name;
  std::function<void(const Operands&)> run;
  bool reads_output = false;  ///< as well as writing it
};
using Stages = std::vector<Stage>;

/// A variant, ready to run. It holds no timer, so it cannot choose what is counted.
struct Pipeline {
  Pipeline(std::initializer_list<Stage> in_order = {}) : stages(in_order) {}

  Stages stages;
  std::string path;                   ///< which code it runs, where the variant has a choice
  std::optional<ShapeKey> shape_key;  ///< if it asked for a work shape
};

inline Pipeline with_path(Pipeline pipeline, std::string path) {
  pipeline.path = std::move(path);
  return pipeline;
}

/// One variant of one form of an operation, on one backend.
struct Implementation {
  FormKey form;
  std::function<Pipeline(detail::Runtime&, const std::any& operation, BatchSize input, Workspace&)> build;
  std::string variant{};
};
using Implementations = std::vector<Implementation>;

/// The size that a variant takes if its samples are not the operation's own `Input`.
template <class T>
struct BatchOf : BatchSize {
  using Sample = T;
  explicit BatchOf(BatchSize size) : BatchSize(size) {}
};

template <class Operation, class Input>
FormKey form_with() {
  if constexpr (std::is_same_v<Input, BatchSize>) {
    return FormKey::of<Operation>();
  } else {
    return FormKey::of<Operation, typename Input::Sample>();
  }
}

/// `build` takes a BatchSize or a BatchOf, and then a Workspace if it needs memory.
template <class BackendRuntime, class Operation, class Input, class... MaybeWorkspace>
Implementation implementation_of(Pipeline (*build)(BackendRuntime&, const Operation&, Input, MaybeWorkspace&...)) {
  return {form_with<Operation, Input>(), [build](detail::Runtime& runtime, const std::any& operation, BatchSize input,
                                                 [[maybe_unused]] Workspace& workspace) {
            return build(static_cast<BackendRuntime&>(runtime), std::any_cast<const Operation&>(operation),
                         Input(input), static_cast<MaybeWorkspace&>(workspace)...);
          }};
}

/// What the file ALGORITHM/VARIANT returns from VARIANT_ALGORITHM(): a function that makes a Pipeline for each form.
template <class... Builders>
Implementations implement(Builders... builders) {
  return {implementation_of(builders)...};
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it lists a function template for 8-bit, 16-bit and float samples
#define AMASIA_FOR_ALL_LEVELS(build) build<std::uint8_t>, build<std::uint16_t>, build<float>

/// The names of a form's variants, in order.
std::vector<std::string> variants_of(const Implementations& all, const FormKey& form);
/// Throws InputError, with the choices, if there is none.
const Implementation& find_implementation(const Implementations& all, const FormKey& form, std::string_view variant);

inline std::string name_of(Variant variant) { return variant == Variant::plain ? "plain" : "tuned"; }

}  // namespace amasia

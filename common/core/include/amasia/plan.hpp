#pragma once

#include <any>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <typeindex>

#include "amasia/buffer.hpp"
#include "amasia/colour.hpp"
#include "amasia/ports.hpp"
#include "amasia/table.hpp"

namespace amasia {

enum class Variant : std::uint8_t {
  plain,  ///< the textbook parallel code, with the same structure in every backend
  tuned,  ///< the fastest code that we can write
};

/// Who provides the memory that a plan uses during a run, and does not need between runs.
enum class ScratchFrom : std::uint8_t { plan, caller };

struct Signature;

namespace detail {
class AnyPlan;

const Signature& signature_with(std::type_index operation);
template <class Operation>
const Signature& signature_of() {
  return signature_with(typeid(Operation));
}
/// A Chain brings its own.
template <class Operation>
const Signature& signature_for(const Operation& operation) {
  if constexpr (requires { operation.signature(); }) {
    return operation.signature();
  } else {
    return signature_of<Operation>();
  }
}

std::shared_ptr<AnyPlan> make_plan(const Device& device, const Signature& signature, const std::any& operation,
                                   SampleType type, BatchSize input, Channels channels, Variant variant,
                                   ScratchFrom scratch);
void run_plan(AnyPlan& plan, std::span<const Surface> ports);
BatchSize output_size(const AnyPlan& plan);
std::size_t scratch_bytes(const AnyPlan& plan);
void use_scratch(AnyPlan& plan, const OwnedSurface& buffer);

/// What run() takes for a port.
template <class Tag, class T = typename Tag::Sample>
using ViewFor = std::conditional_t<Tag::kPort.kind == Port::Kind::table, DeviceTableView<T>,
                                   DeviceView<std::conditional_t<Tag::kPort.is_output, T, const T>>>;
}  // namespace detail

/// An operation, such as Sobel, made ready for one device, one type T of input samples, one input size and one number
/// of frames. It owns its compiled kernels, and runs any number of times. Using one that has been moved from throws
/// InputError.
template <class Operation, class T = typename Operation::Input, class Ports = typename Operation::template Ports<T>>
class Plan;

template <class Operation, class T, class... Tags>
class Plan<Operation, T, ports::List<Tags...>> {
 public:
  using Input = T;
  using Output = OutputOf<Operation, T>;

  /// Throws InputError if the operation does not take T, or the size or a parameter is out of range.
  Plan(const Device& device, BatchSize input, const Operation& operation = {}, Variant variant = Variant::tuned,
       ScratchFrom scratch = ScratchFrom::plan)
      : Plan(device, input, operation, Channels{}, variant, scratch) {}
  /// For colour. Here too, the sizes' columns count samples.
  Plan(const Device& device, BatchSize input, const Operation& operation, Channels channels,
       Variant variant = Variant::tuned, ScratchFrom scratch = ScratchFrom::plan)
      : plan_(detail::make_plan(device, detail::signature_for(operation), operation, SampleType::of<T>(), input,
                                channels, variant, scratch)) {}
  Plan(const Device& device, Size input, const Operation& operation = {}, Variant variant = Variant::tuned,
       ScratchFrom scratch = ScratchFrom::plan)
      : Plan(device, BatchSize(input), operation, variant, scratch) {}

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  Plan(Plan&&) noexcept = default;
  Plan& operator=(Plan&&) noexcept = default;
  ~Plan() = default;

  /// Of one frame of the first output.
  [[nodiscard]] Size output_size() const { return output_batch_size().frame; }
  [[nodiscard]] BatchSize output_batch_size() const { return detail::output_size(plan()); }

  [[nodiscard]] std::size_t scratch_bytes() const { return detail::scratch_bytes(plan()); }
  /// Later runs use this buffer, of at least scratch_bytes(). Between them it may serve other plans, or hold anything.
  void use_scratch(const DeviceBuffer& buffer) { detail::use_scratch(plan(), buffer.bytes()); }

  /// Queues the operation on every frame, and allocates no device memory. It takes the inputs and then the outputs. An
  /// output must not overlap anything else.
  void run(detail::ViewFor<Tags>... views) { detail::run_plan(plan(), std::array{views.surface()...}); }
  /// The same without an optional last output.
  template <class... Views>
    requires(sizeof...(Views) + 1 == sizeof...(Tags) && (Tags::kPort.is_optional || ...))
  void run(Views&&... views) {
    using Last = std::tuple_element_t<sizeof...(Views), std::tuple<detail::ViewFor<Tags>...>>;
    run_all_but_last(std::forward<Views>(views)..., Last(detail::Surface{}));
  }

 private:
  void run_all_but_last(detail::ViewFor<Tags>... views) {
    const std::array surfaces{views.surface()...};
    detail::run_plan(plan(), std::span(surfaces).first(surfaces.size() - 1));
  }

  [[nodiscard]] detail::AnyPlan& plan() const {
    return plan_ ? *plan_ : throw InputError("the plan has been moved from");
  }

  std::shared_ptr<detail::AnyPlan> plan_;
};

template <class Operation, class... Options>
Plan(const Device&, BatchSize, const Operation&, Options...) -> Plan<Operation>;
template <class Operation, class... Options>
Plan(const Device&, Size, const Operation&, Options...) -> Plan<Operation>;

}  // namespace amasia

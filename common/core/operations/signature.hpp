// An operation is declared once, in this folder. Plans' checks, the binaries' options, Python's bindings and the tests'
// random cases all follow from that.

#pragma once

#include <any>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "amasia/chain_detail.hpp"
#include "core/operations/form_key.hpp"
#include "core/operations/parameter.hpp"

namespace amasia {

/// What a signature says of one value of its operation.
struct Description {
  std::vector<Parameter> parameters{};
  int step = 1;                   ///< an output image has one in so many of the input's rows and columns
  std::size_t row_length = 0;     ///< of an output that is a row
  int joined_channels = 1;        ///< the input's columns that make one pixel of an output image
  std::function<void()> check{};  ///< throws InputError for parameters that are in bounds, but do not go together
};

/// An operation on one type of samples.
struct Form {
  FormKey key;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::any defaults;
  Description (*describe)(std::any& operation);
  /// For a chain, which has no kernels of its own: it adds the steps to those inputs, and gives the outputs.
  std::function<detail::ChainPorts(const std::any& operation, const detail::ChainPorts& inputs)> add_steps{};
};

struct Signature {
  std::string_view name;
  std::string_view summary;
  std::vector<Form> forms;  ///< the first is the default
  /// If some levels turn a whole frame into NaN: those that do not, in words.
  std::string_view safe_levels{};
  bool is_pointwise = false;  ///< it takes each sample alone, so channels need no parting
  bool keeps_masks = false;   ///< the bytes of `bool` give such bytes

  /// Throws InputError, with the choices, if there is none.
  [[nodiscard]] const Form& form_for(const FormKey& key) const;
};
using Signatures = std::vector<Signature>;

/// declare_NAME() of each operation's folder, in order. The build writes this function: see cmake/Registry.cmake.
std::span<const Signature> signatures();

/// Names a form whose sample type is not the operation's own `Input`.
template <class Operation, class T>
struct Typed {};

namespace detail {
template <class Describe, class Operation, class T>
Form form_of(Typed<Operation, T> /*which*/) {
  Form form{FormKey::of<Operation, T>(), {}, {}, Operation{}, [](std::any& operation) {
              if constexpr (std::is_invocable_v<Describe, Operation&, T>) {
                return Describe()(std::any_cast<Operation&>(operation), T{});
              } else {
                return Describe()(std::any_cast<Operation&>(operation));
              }
            }};
  [&]<class... Tags>(ports::List<Tags...>) {
    ((Tags::kPort.is_output ? form.outputs : form.inputs).push_back(Tags::kPort), ...);
  }(typename Operation::template Ports<T>{});
  return form;
}

template <class Describe, class Operation>
Form form_of(const Operation& /*which*/) {
  return form_of<Describe>(Typed<Operation, typename Operation::Input>{});
}
}  // namespace detail

/// Each of `Which` is an operation or a Typed one. `describe(operation)` or `describe(operation, sample)` captures
/// nothing, and returns a Description.
template <class... Which, class Describe>
std::vector<Form> forms(Describe /*describe*/) {
  return {detail::form_of<Describe>(Which{})...};
}

/// For 8-bit, 16-bit and float samples.
template <class Operation, class Describe>
std::vector<Form> forms_for_all_levels(Describe describe) {
  return forms<Operation, Typed<Operation, std::uint16_t>, Typed<Operation, float>>(describe);
}

/// For an operation without parameters.
template <class... Which>
std::vector<Form> forms() {
  return forms<Which...>([](auto& /*operation*/) { return Description{}; });
}

}  // namespace amasia

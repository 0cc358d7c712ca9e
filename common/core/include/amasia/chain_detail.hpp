// What amasia/chain.hpp stands on. None of it is for users.

#pragma once

#include <memory>
#include <vector>

#include "amasia/plan.hpp"

namespace amasia::detail {

struct ChainStep;

/// One of a step's outputs. A chain's input is a step without an operation.
struct ChainPort {
  std::shared_ptr<const ChainStep> step;
  std::size_t index = 0;

  friend auto operator<=>(const ChainPort&, const ChainPort&) = default;
};
using ChainPorts = std::vector<ChainPort>;

ChainPort add_input(SampleType type);
/// Returns the step's outputs.
ChainPorts add_step(const Signature& signature, const std::any& operation, SampleType type, const ChainPorts& inputs,
                    Channels channels);
/// `ends` has the inputs and then the outputs.
std::shared_ptr<const Signature> chain_signature(std::type_index type, const ChainPorts& ends);

template <class... Types>
using LastOf = std::tuple_element_t<sizeof...(Types) - 1, std::tuple<Types...>>;

/// A Result<the output tags...>.
template <template <class, class...> class Result, class First, class... Rest>
auto of_outputs(ports::List<First, Rest...> /*ports*/, const ChainPorts& outputs) {
  if constexpr (First::kPort.is_output) {
    return Result<First, Rest...>(outputs);
  } else {
    return of_outputs<Result>(ports::List<Rest...>{}, outputs);
  }
}

}  // namespace amasia::detail

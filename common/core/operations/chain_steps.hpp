#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/operations/any_operation.hpp"

namespace amasia {

using detail::ChainPort;
using detail::ChainPorts;
using detail::ChainStep;

struct detail::ChainStep {
  AnyOperation operation;  ///< unless it has no inputs, and so is an input itself
  ChainPorts inputs;
  std::vector<Port> outputs;
  Channels channels{};
};

inline const Port& port_at(const ChainPort& port) { return port.step->outputs.at(port.index); }

/// Returns its outputs. Throws InputError if the operation cannot take those inputs.
ChainPorts step_on(const AnyOperation& operation, const ChainPorts& inputs, Channels channels = {});

/// A chain's steps, each after those that feed it. Steps that are chains themselves have been opened up.
struct ChainSteps {
  explicit ChainSteps(const AnyOperation& chain);

  ChainPorts inputs;
  ChainPorts outputs;
  std::vector<std::shared_ptr<const ChainStep>> steps;

  // Both throw InputError if a step cannot take what it gets.
  [[nodiscard]] std::map<ChainPort, BatchSize> sizes(BatchSize input) const;
  [[nodiscard]] std::vector<BatchSize> output_sizes(BatchSize input) const;
};

}  // namespace amasia

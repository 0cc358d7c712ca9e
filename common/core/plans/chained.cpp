#include "core/plans/chained.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/devices/runtime.hpp"
#include "core/operations/chain_steps.hpp"
#include "core/plans/interleaved.hpp"
#include "core/plans/turns.hpp"
#include "core/text/text.hpp"

namespace amasia {
namespace {

/// Finds one of a step's surfaces, given the chain's.
using Lookup = std::function<Surface(const Operands& chain)>;

std::vector<Surface> looked_up(const std::vector<Lookup>& lookups, const Operands& chain) {
  std::vector<Surface> surfaces(lookups.size());
  std::ranges::transform(lookups, surfaces.begin(), [&](const Lookup& lookup) { return lookup(chain); });
  return surfaces;
}

class ChainPlanner {
 public:
  ChainPlanner(Runtime& runtime, const AnyOperation& chain, std::string variant, Workspace& workspace)
      : runtime_(runtime), chain_(chain), variant_(std::move(variant)), workspace_(workspace) {}

  Pipeline plan(BatchSize input) {
    const std::size_t each = frames_at_once(input);
    const std::size_t rest = input.frames % each;
    Pipeline pipeline;
    pipeline.stages = in_turns(plan_turn({each, input.frame}), each, 0, input.frames - rest);
    if (rest > 0) {
      for (Stage& stage : in_turns(plan_turn({rest, input.frame}), rest, input.frames - rest, input.frames))
        pipeline.stages.push_back(std::move(stage));
    }
    workspace_.set_lifetime({});
    return with_path(std::move(pipeline), join(paths_, "; "));
  }

 private:
  [[nodiscard]] std::size_t frames_at_once(BatchSize input) const {
    if (chain_.steps.size() == 1) return input.frames;
    std::size_t bytes = 0;
    for (const auto& [port, size] : chain_.sizes(input.frame)) bytes += size.pixels() * port_at(port).type.bytes;
    const std::size_t frames = frames_in_turn(runtime_.info(), input.frames, bytes);
    // A thread that has whole frames takes the same ones in each step, and waits for no neighbour.
    constexpr std::size_t kMostBytesForThread = std::size_t{16} << 20;
    const auto threads = static_cast<std::size_t>(std::max(runtime_.info().threads, 1));
    return bytes <= kMostBytesForThread ? std::min(round_up(frames, threads), input.frames) : frames;
  }

  Stages plan_turn(BatchSize input) {
    sizes_ = chain_.sizes(input);
    lookups_.clear();
    for (std::size_t i = 0; i < chain_.inputs.size(); ++i)
      lookups_[chain_.inputs[i]] = [i](const Operands& chain) { return chain.input(i); };
    for (std::size_t i = 0; i < chain_.outputs.size(); ++i)
      lookups_[chain_.outputs[i]] = [i](const Operands& chain) { return chain.output(i); };
    Stages stages;
    for (std::size_t i = 0; i < chain_.steps.size(); ++i, ++now_) stages.push_back(plan_step(i));
    return stages;
  }

  /// Until the last step that reads it.
  [[nodiscard]] std::size_t steps_to_keep(std::size_t index, const ChainPort& port) const {
    std::size_t last = chain_.steps.size() - 1;
    while (last > index && std::ranges::count(chain_.steps[last]->inputs, port) == 0) --last;
    return last - index;
  }

  Stage plan_step(std::size_t index) {
    const auto& step = chain_.steps[index];
    std::vector<Lookup> inputs;
    std::vector<Lookup> outputs;
    bool reads_output = false;
    for (const ChainPort& port : step->inputs) {
      inputs.push_back(lookups_.at(port));
      reads_output |= std::ranges::count(chain_.outputs, port) > 0;
    }
    for (ChainPort port{step}; port.index < step->outputs.size(); ++port.index) {
      if (!lookups_.contains(port)) {
        if (port_at(port).is_optional) break;
        workspace_.set_lifetime({now_, now_ + steps_to_keep(index, port)});
        const ImagePiece image = workspace_.scratch_image(sizes_.at(port), port_at(port).type);
        lookups_[port] = [image](const Operands&) { return image.surface(); };
      }
      outputs.push_back(lookups_.at(port));
    }

    workspace_.set_lifetime({now_, now_});
    const Pipeline inner =
        pipeline_for(runtime_, find_implementation(runtime_.implementations(), step->operation.form().key, variant_),
                     step->operation, sizes_.at(step->inputs.front()), step->channels, workspace_);
    if (!inner.path.empty() && std::ranges::count(paths_, inner.path) == 0) paths_.push_back(inner.path);
    const auto run = [inputs, outputs, stages = inner.stages](const Operands& chain) {
      const std::vector<Surface> from = looked_up(inputs, chain);
      const std::vector<Surface> to = looked_up(outputs, chain);
      for (const Stage& stage : stages) stage.run({from, to, chain.first_frame()});
    };
    return {std::string(step->operation.signature().name), run,
            reads_output || std::ranges::any_of(inner.stages, &Stage::reads_output)};
  }

  Runtime& runtime_;
  ChainSteps chain_;
  std::string variant_;
  Workspace& workspace_;
  std::map<ChainPort, BatchSize> sizes_;
  std::map<ChainPort, Lookup> lookups_;
  std::vector<std::string> paths_;
  std::size_t now_ = 0;  ///< counts the steps, for the lifetimes in the arena
};

}  // namespace

Implementation chained(const AnyOperation& chain, std::string_view variant) {
  const auto build = [chain, name = std::string(variant)](Runtime& runtime, const std::any& operation, BatchSize input,
                                                          Workspace& workspace) {
    return ChainPlanner(runtime, {chain.signature(), operation, chain.form().key.sample}, name, workspace).plan(input);
  };
  return {chain.form().key, build, std::string(variant)};
}

void add_chains(Implementations& all) {
  for (const Signature& signature : signatures()) {
    for (const Form& form : signature.forms) {
      if (!form.add_steps) continue;
      const AnyOperation chain(signature, form);
      const ChainSteps parts(chain);
      for (const std::string& variant : variants_of(all, parts.steps.front()->operation.form().key)) {
        const auto has_it = [&](const auto& step) {
          return std::ranges::count(variants_of(all, step->operation.form().key), variant) > 0;
        };
        if (std::ranges::all_of(parts.steps, has_it)) all.push_back(chained(chain, variant));
      }
    }
  }
}

}  // namespace amasia

#include "harness/algorithms/algorithm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/named.hpp"
#include "core/text/text.hpp"
#include "harness/algorithms/parameter_options.hpp"

namespace amasia {

namespace {

constexpr const char* kTypeOption = "type";

std::vector<std::string> type_names(const Algorithm& algorithm) {
  std::vector<std::string> names;
  names.reserve(algorithm.posers.size());
  for (const Poser& poser : algorithm.posers) names.push_back(name_of(poser.form.sample));
  return names;
}

const Poser& chosen_poser(const Algorithm& algorithm, const Arguments& arguments) {
  const std::vector<std::string> names = type_names(algorithm);
  const std::string type = given_or(arguments, kTypeOption, names.front());
  const auto found = std::ranges::find(names, type);
  if (found == names.end()) throw InputError(fmt::format("type must be {}, not '{}'", join(names, " or "), type));
  return algorithm.posers[static_cast<std::size_t>(found - names.begin())];
}

}  // namespace

Algorithm with_signature(Algorithm algorithm) {
  const Signature& signature = detail::signature_with(algorithm.posers.front().form.operation);
  algorithm.signature = &signature;
  algorithm.name = signature.name;
  AnyOperation defaults(signature, signature.forms.front());
  for (const Parameter& parameter : defaults.describe().parameters) algorithm.options.push_back(option_for(parameter));
  if (const std::vector<std::string> types = type_names(algorithm); types.size() > 1)
    algorithm.options.push_back({kTypeOption, join(types, "|"), fmt::format("The samples ({})", types.front())});
  return algorithm;
}

Setting Algorithm::configure(const Arguments& arguments) const {
  const Poser& poser = chosen_poser(*this, arguments);
  const auto operation_at = [arguments, own = signature, &form = signature->form_for(poser.form)](Size size) {
    AnyOperation operation(*own, form);
    for (const Parameter& parameter : operation.describe().parameters) set_from_option(parameter, arguments, size);
    return operation;
  };
  operation_at({1, 1}).check();
  return {poser.form.sample,
          [operation_at, &poser](Size size) { return poser.pose(operation_at(size).value(), size); }};
}

bool Algorithm::has(const FormKey& form) const { return std::ranges::count(posers, form, &Poser::form) > 0; }

bool Algorithm::takes(SampleType type) const { return std::ranges::count(type_names(*this), name_of(type)) > 0; }

const Algorithm& find_algorithm(std::string_view name) { return find_named(algorithms(), name, "algorithm"); }

const Algorithm& algorithm_with(const FormKey& form) {
  std::vector<std::string> names;
  for (const Algorithm& algorithm : algorithms()) {
    if (algorithm.has(form)) return algorithm;
    names.push_back(algorithm.name);
  }
  throw InputError("that operation has no benchmark: there are " + join(names, ", "));
}

Problem problem_for(const AnyOperation& operation, Size size) {
  const FormKey& form = operation.form().key;
  return std::ranges::find(algorithm_with(form).posers, form, &Poser::form)->pose(operation.value(), size);
}

void check_float_levels(const AnyImage& input) {
  const BatchView<const float> frames = input.view<const float>();
  const auto [low, high] = std::ranges::minmax(std::span(frames.data, frames.size.pixels()));
  if (low < -255 || high > 510) {
    throw InputError(fmt::format(
        "a benchmark takes grey levels from -255 to 510 (-1 to 2 in a PFM file), but the input's run from {} to {}. "
        "--levels can scale them",
        low, high));
  }
}

}  // namespace amasia

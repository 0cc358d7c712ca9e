#include "core/operations/any_operation.hpp"

#include "core/operations/chain_steps.hpp"
#include "core/operations/colour.hpp"
#include "core/operations/downsample.hpp"

namespace amasia {
namespace {

void check_parameters(const Description& description) {
  for (const Parameter& parameter : description.parameters) parameter.check(parameter.name);
  if (description.check) description.check();
}

Size size_at(const Port& port, const Description& description, Size input) {
  if (port.kind == Port::Kind::image)
    return downsampled(pixels_of(input, description.joined_channels), description.step);
  if (port.kind == Port::Kind::row) return {1, description.row_length};
  return port.kind == Port::Kind::value ? Size{1, 1} : Size{};
}

}  // namespace

Facts AnyOperation::facts(Size frame) const {
  AnyOperation copy = *this;
  Facts all;
  for (const Parameter& parameter : copy.describe().parameters)
    all.emplace_back(parameter.name, parameter.value(frame));
  return all;
}

void AnyOperation::check() const { check_parameters(AnyOperation(*this).describe()); }

std::vector<Size> AnyOperation::output_sizes(Size input) const {
  check_size(input);
  AnyOperation copy = *this;
  const Description description = copy.describe();
  check_parameters(description);
  for (const Parameter& parameter : description.parameters) parameter.check_fit(input);
  if (form_->add_steps) return ChainSteps(*this).output_sizes(input);
  std::vector<Size> sizes;
  sizes.reserve(form_->outputs.size());
  for (const Port& port : form_->outputs) sizes.push_back(size_at(port, description, input));
  return sizes;
}

}  // namespace amasia

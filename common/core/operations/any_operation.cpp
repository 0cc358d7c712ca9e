#include "core/operations/any_operation.hpp"

#include <algorithm>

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
  std::vector<Size> sizes;
  std::ranges::transform(output_sizes(input, {}), std::back_inserter(sizes), &BatchSize::frame);
  return sizes;
}

std::vector<BatchSize> AnyOperation::output_sizes(BatchSize input, Channels channels) const {
  check_size(input.frame);
  const Size pixels = pixels_of(input.frame, channels.count);
  AnyOperation copy = *this;
  const Description description = copy.describe();
  check_parameters(description);
  for (const Parameter& parameter : description.parameters) parameter.check_fit(pixels);
  std::vector<BatchSize> sizes;
  if (form_->add_steps) sizes = ChainSteps(*this).output_sizes({input.frames, pixels});
  for (std::size_t i = 0; const Port& port : form_->outputs) {
    if (!form_->add_steps) sizes.emplace_back(input.frames, size_at(port, description, pixels));
    BatchSize& size = sizes[i++];
    (port.kind == Port::Kind::image ? size.frame.cols : size.frames) *= static_cast<std::size_t>(channels.count);
  }
  return sizes;
}

}  // namespace amasia

#include "core/plans/interleaved.hpp"

#include <algorithm>

#include "amasia/error.hpp"
#include "core/operations/colour.hpp"
#include "core/plans/turns.hpp"

namespace amasia {
namespace {

/// Splitting and merging only move samples.
SampleType as_bits(SampleType type) {
  return type.bytes == 4 ? SampleType::f32 : SampleType{SampleType::Kind::unsigned_integer, type.bytes};
}

Surface as_bits(Surface surface) {
  surface.type = as_bits(surface.type);
  return surface;
}

}  // namespace

Pipeline pipeline_for(Runtime& runtime, const Implementation& implementation, const AnyOperation& operation,
                      BatchSize input, Channels interleaved, Workspace& workspace) {
  const int channels = interleaved.count;
  if (channels == 1 || operation.signature().is_pointwise)
    return implementation.build(runtime, operation.value(), input, workspace);
  const BatchSize pixels(input.frames, pixels_of(input.frame, channels));
  const Form& form = operation.form();
  const auto is_left_planar = [](const Port& port) {
    return port.kind == Port::Kind::row || port.kind == Port::Kind::value;
  };
  if (form.inputs.size() != 1 || form.inputs[0].meaning == Port::Meaning::colours ||
      form.outputs[0].kind == Port::Kind::table ||
      !std::all_of(form.outputs.begin() + 1, form.outputs.end(), is_left_planar))
    throw InputError(std::string(operation.signature().name) + " cannot take each channel alone");
  const Port from = form.inputs[0];
  const Port to = form.outputs[0];
  const Size output = operation.output_sizes(pixels.frame).front();
  const auto count = static_cast<std::size_t>(channels);
  const std::size_t frames =
      frames_in_turn(runtime.info(), pixels.frames,
                     count * (pixels.frame.pixels() * from.type.bytes + output.pixels() * to.type.bytes));
  const auto moving = [&]<class Move>(const Move& move, SampleType type, Size size) {
    return find_implementation(runtime.implementations(), {typeid(Move), as_bits(type)}, implementation.variant)
        .build(runtime, move, {frames, size}, workspace)
        .stages.front();
  };

  const Stage split = moving(SplitChannels{channels}, from.type, pixels.frame);
  const ImagePiece planes = workspace.scratch_image({frames * count, pixels.frame}, from.type);
  workspace.call().set_channels(count);
  const Pipeline inner = implementation.build(runtime, operation.value(), planes.size(), workspace);
  workspace.call().set_channels(1);
  Stage merge;
  std::optional<ImagePiece> results;
  if (to.kind == Port::Kind::image) {
    results = workspace.scratch_image({frames * count, output}, to.type);
    merge = moving(MergeChannels{channels}, to.type, output);
  }

  const auto run = [=](const Operands& images) {
    for (std::size_t next = 0; next < pixels.frames; next += frames) {
      const std::size_t first = std::min(next, pixels.frames - frames);
      const Surface source = planes.surface();
      std::vector<Surface> made;
      for (const Surface& given : images.outputs())
        made.push_back(results && made.empty() ? results->surface()
                                               : detail::select_frames(given, first * count, frames * count));
      split.run({as_bits(detail::select_frames(images.input(), first, frames)), as_bits(source)});
      for (const Stage& stage : inner.stages) stage.run({std::span(&source, 1), made});
      if (results) merge.run({as_bits(made.front()), as_bits(detail::select_frames(images.output(), first, frames))});
    }
  };
  const bool reads_output = !results && std::ranges::any_of(inner.stages, &Stage::reads_output);
  return with_path({{"channels", run, reads_output}}, inner.path);
}

}  // namespace amasia

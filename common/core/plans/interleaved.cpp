#include "core/plans/interleaved.hpp"

#include <algorithm>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"
#include "core/operations/colour.hpp"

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

/// Evened out, so that the last turn repeats few. A CPU's cores keep their planes in their caches. A GPU loses more to
/// short launches than its cache would gain, so its turns only bound the scratch.
std::size_t frames_in_turn(const DeviceInfo& device, std::size_t frames, std::size_t bytes_each) {
  constexpr std::size_t kMostFrames = 1 << 20;
  const std::size_t mebibytes = device.is_gpu ? 512 : static_cast<std::size_t>(std::max(device.threads, 4));
  const std::size_t most = std::clamp<std::size_t>((mebibytes << 20) / bytes_each, 1, kMostFrames);
  return ceil_div(frames, ceil_div(frames, most));
}

}  // namespace

Pipeline interleaved_pipeline(Runtime& runtime, const Implementation& implementation, const AnyOperation& operation,
                              BatchSize pixels, int channels, Workspace& workspace) {
  const Form& form = operation.form();
  if (form.inputs.size() != 1 || form.outputs.size() != 1 || form.inputs[0].meaning == Port::Meaning::colours)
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
  const Pipeline inner = implementation.build(runtime, operation.value(), planes.size(), workspace);
  Stage merge;
  std::optional<ImagePiece> results;
  if (to.kind == Port::Kind::image) {
    results = workspace.scratch_image({frames * count, output}, to.type);
    merge = moving(MergeChannels{channels}, to.type, output);
  }

  const auto run = [=](const Operands& images) {
    for (std::size_t next = 0; next < pixels.frames; next += frames) {
      const std::size_t first = std::min(next, pixels.frames - frames);
      const Surface made =
          results ? results->surface() : detail::select_frames(images.output(), first * count, frames * count);
      split.run({as_bits(detail::select_frames(images.input(), first, frames)), as_bits(planes.surface())});
      for (const Stage& stage : inner.stages) stage.run({planes.surface(), made});
      if (results) merge.run({as_bits(made), as_bits(detail::select_frames(images.output(), first, frames))});
    }
  };
  const bool reads_output = !results && std::ranges::any_of(inner.stages, &Stage::reads_output);
  return with_path({{"channels", run, reads_output}}, inner.path);
}

}  // namespace amasia

// A thread counts a frame (see count.cpp), and maps it while its cache still holds it. Where there are too few frames,
// each thread counts a band of rows, and later maps it. Mapping looks up a whole vector of pixels with byte shuffles,
// and is bound by memory.

#include <algorithm>
#include <array>
#include <span>

#include "amasia/histeq.hpp"
#include "core/planning/tiny_images.hpp"
#include "openmp/histeq/count.hpp"
#include "openmp/histeq/words.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/histeq/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"
#include "openmp/runtime/table-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

/// equalized() for every level. Its divisions would cost a small frame more than its pixels do, so this multiplies by
/// the reciprocal. Half a count keeps a whole quotient from falling short, and is far more than a double's error.
HWY_INLINE Table build_table(const Counts& counts, std::size_t pixels) {
  Table table;
  std::size_t first = 0;
  while (counts[first] == 0) ++first;
  const std::size_t rest = pixels - counts[first];
  if (rest == 0) {
    table.fill(static_cast<std::uint8_t>(first));
    return table;
  }
  // Signed lanes convert to doubles fastest, so these are held less 2^31. Levels before the first are never looked up.
  std::array<std::int32_t, kLevels> above_first;
  constexpr std::uint32_t kBias = 1U << 31;
  std::uint32_t sum = kBias - counts[first];
  for (std::size_t level = 0; level < kLevels; ++level)
    above_first[level] = static_cast<std::int32_t>(sum += counts[level]);
  const std::size_t half = rest / 2;
  const double reciprocal = 1 / static_cast<double>(rest);
  const double start = 255.0 * kBias + static_cast<double>(half) + 0.5;
  for (std::size_t level = 0; level < kLevels; ++level) {
    const double entry = (255.0 * above_first[level] + start) * reciprocal;
    table[level] = static_cast<std::uint8_t>(static_cast<int>(entry < 255 ? entry : 255));
  }
  return table;
}

/// Counting leaves a frame of this many pixels in the cache of the thread that then maps it.
constexpr std::size_t kLargestCachedFrame = 512 * 1024;

HWY_FLATTEN void map_band(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out, const Counts& counts,
                          Band band, bool stream) {
  const LookUp look_up(build_table(counts, in.size.pixels()));
  const std::size_t ahead = prefetch_distance(in);
  const std::size_t output_ahead = prefetch_distance(out);
  const bool is_cached = band.count == 1 && in.size.pixels() <= kLargestCachedFrame;
  const Run run(band, in.size.cols, is_packed(in) && is_packed(out));
  for (std::size_t y = band.begin; y < band.end; y += run.rows) {
    const std::uint8_t* row = in.row(y);
    write_vectors(Bytes(), out.row(y), run.pixels, output_ahead, stream,
                  [&, row](std::size_t x, std::size_t lanes) AMASIA_INLINED {
                    if (!is_cached) prefetch(row + ahead + x);
                    return look_up(load_up_to(Bytes(), row + x, lanes));
                  });
  }
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(map_band);

ImageView<const std::uint8_t> input_frame(const Operands& images, std::size_t frame) {
  return batch_of<const std::uint8_t>(images.input()).frame(frame);
}

/// The stage that gives `use(images, frame, counts)` each of the first `whole` frames, in the thread that counted it.
template <class Use>
Stage count_whole_frames(const char* name, Team team, std::size_t whole, const Use& use) {
  return {name, [=](const Operands& images) {
            team.share(whole, [&](Band frames) {
              for (std::size_t frame = frames.begin; frame < frames.end && !is_interrupted(); ++frame) {
                use(images, frame, count_band(input_frame(images, frame), {0, images.input().size.rows}));
              }
              hwy::FlushStream();
            });
          }};
}

/// The same for the other frames, which all threads count together.
template <class Use>
Stage count_split_frames(Team team, Workspace& workspace, BatchSize size, std::size_t whole, const Use& use) {
  struct alignas(kCacheLine) Part {
    Counts counts;
    std::size_t frame;
  };
  const std::size_t split = size.frames - whole;
  // From one part of a frame to the next, the thread or the frame changes, so their sum numbers the parts.
  const std::size_t most_parts = team.size() + split - 1;
  return {"histogram", [=, memory = workspace.scratch<Part>(most_parts)](const Operands& images) {
            const std::span parts(memory.get(), most_parts);
            for (Part& part : parts) part.frame = split;
            team.share_rows(split, size.frame.rows, [&](std::size_t frame, Band rows) {
              parts[rows.index + frame] = {count_band(input_frame(images, whole + frame), rows), frame};
            });
            for (std::size_t frame = 0; frame < split; ++frame) {
              Counts total{};
              for (const Part& part : parts.subspan(frame, team.size())) {
                if (part.frame == frame) std::ranges::transform(total, part.counts, total.begin(), std::plus());
              }
              use(images, whole + frame, total);
            }
          }};
}

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, BatchSize size, Workspace& workspace) {
  const std::size_t whole = runtime.team().whole_frames(size);
  const auto write = [](const Operands& images, std::size_t frame, const Counts& counts) {
    std::ranges::copy(counts, batch_of<std::uint32_t>(images.output()).frame(frame).data);
  };
  Pipeline pipeline;
  if (whole > 0) pipeline.stages.push_back(count_whole_frames("whole frames", runtime.team(), whole, write));
  if (whole < size.frames) pipeline.stages.push_back(count_split_frames(runtime.team(), workspace, size, whole, write));
  return pipeline;
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& histeq, BatchSize size, Workspace& workspace) {
  if (is_tiny(size, kTinyForThread * runtime.team().size())) return plain_pipeline(runtime, histeq, size, workspace);
  const Team team = runtime.team();
  const std::size_t whole = team.whole_frames(size);
  const auto map = [stream = runtime.should_stream(size.pixels())](const Operands& images, std::size_t frame,
                                                                   const Counts& counts, Band rows) {
    HWY_DYNAMIC_DISPATCH(map_band)(input_frame(images, frame), batch_of<std::uint8_t>(images.output()).frame(frame),
                                   counts, rows, stream);
  };
  Pipeline pipeline;
  if (whole > 0) {
    pipeline.stages.push_back(count_whole_frames("whole frames", team, whole,
                                                 [=](const Operands& images, std::size_t frame, const Counts& counts) {
                                                   map(images, frame, counts, {0, size.frame.rows});
                                                 }));
  }
  if (whole == size.frames) return pipeline;

  const auto kept = workspace.scratch<Counts>(size.frames - whole);
  pipeline.stages.push_back(count_split_frames(
      team, workspace, size, whole,
      [=](const Operands&, std::size_t frame, const Counts& counts) { kept.get()[frame - whole] = counts; }));
  pipeline.stages.push_back({"mapping", [=](const Operands& images) {
                               team.share_rows(size.frames - whole, size.frame.rows, [&](std::size_t frame, Band rows) {
                                 map(images, whole + frame, kept.get()[frame], rows);
                                 hwy::FlushStream();
                               });
                             }});
  return pipeline;
}

}  // namespace

Implementations tuned_histeq() { return vectorized(implement(plan_histeq, plan_histogram, tuned_word_histogram)); }

}  // namespace amasia::openmp
#endif

// The tuned histogram, and a mask in vectors. Bound by the counting.

#include <tuple>

#include "openmp/otsu/levels.hpp"
#include "openmp/runtime/thread_rooms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/otsu/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

/// Of `lanes` pixels.
template <class T>
HWY_INLINE hn::Vec<Bytes> mask_of(const T* pixels, std::size_t lanes, T level) {
  using Samples = hn::ScalableTag<T>;
  const Samples d;
  const auto part = [&](std::size_t first) AMASIA_INLINED {
    return hn::BitCast(Bytes(), hn::VecFromMask(d, hn::Gt(load_up_to(d, pixels + first, lanes - std::min(lanes, first)),
                                                          hn::Set(d, level))));
  };
  return sizeof(T) == 1 ? part(0) : hn::ConcatEven(Bytes(), part(kLanes<Samples>), part(0));
}

template <class T>
void write_mask(ImageView<const T> in, T level, ImageView<std::uint8_t> out, Band band, bool stream) {
  const std::size_t ahead = prefetch_distance(in);
  const Run run(band, in.size.cols, is_packed(in) && is_packed(out));
  for (std::size_t y = band.begin; y < band.end; y += run.rows) {
    write_vectors(Bytes(), out.row(y), run.pixels, prefetch_distance(out), stream,
                  [=, row = in.row(y)](std::size_t x, std::size_t lanes) AMASIA_INLINED {
                    prefetch(row + ahead + x);
                    return mask_of(row + x, lanes, level);
                  });
  }
  hwy::FlushStream();
}

// Highway cannot export a template.
auto mask_writers() { return std::tuple(&write_mask<std::uint8_t>, &write_mask<std::uint16_t>); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(mask_writers);

#include "core/groups/otsu_list.h"

auto list_finder(Team team, BatchSize size, Workspace& workspace) {
  const ThreadRooms rooms(workspace, team, size.frames, listed_levels_bytes(size.frame));
  return [=](const Surface& input, const Surface& levels) {
    team.share_frames(size.frames, [&](std::size_t frame, std::size_t thread) {
      const auto in = batch_of<const std::uint16_t>(input).frame(frame);
      const ListedFrame listed{in.data, in.stride, static_cast<int>(in.size.rows), static_cast<int>(in.size.cols)};
      auto* room = static_cast<unsigned*>(rooms.of({.index = thread}));
      *batch_of<std::uint16_t>(levels).frame(frame).data =
          static_cast<std::uint16_t>(level_by_list(listed, room, nullptr));
    });
  };
}

template <class T>
Pipeline plan_otsu(Runtime& runtime, const Otsu& /*otsu*/, BatchOf<T> size, Workspace& workspace) {
  const Team team = runtime.team();
  const auto write = std::get<sizeof(T) - 1>(HWY_DYNAMIC_DISPATCH(mask_writers)());
  const auto mask = [=, stream = runtime.should_stream(size.pixels())](const Surface& input, const Surface& levels,
                                                                       const Surface& output) {
    team.share_rows(input.frames, input.size.rows, [&](std::size_t frame, Band rows) {
      write(batch_of<const T>(input).frame(frame), *batch_of<const T>(levels).frame(frame).data,
            batch_of<std::uint8_t>(output).frame(frame), rows, stream);
    });
  };
  if (constexpr std::size_t kMostListed = 4096; sizeof(T) == 2 && size.frame.pixels() <= kMostListed)
    return listed_otsu_stages(size, workspace, list_finder(team, size, workspace), mask);
  return otsu_stages(runtime, Variant::tuned, size, workspace, level_finder<T>(team), mask);
}

}  // namespace

Implementations tuned_otsu() { return vectorized(implement(plan_otsu<std::uint8_t>, plan_otsu<std::uint16_t>)); }

}  // namespace amasia::openmp
#endif

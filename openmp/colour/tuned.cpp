// A thread takes a band of rows, with the number of channels as a constant. Bound by the caches, or by memory.

#include <array>
#include <tuple>

#include "core/kernels/colour_math.hpp"
#include "core/planning/colour_tasks.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/colour/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

/// `planes` has a row of each channel.
template <class D, class T, std::size_t kChannels>
HWY_INLINE void split_vector(D d, const T* pixels, const std::array<T*, kChannels>& planes, std::size_t x) {
  hn::Vec<D> v[kChannels];
  if constexpr (kChannels == 1) v[0] = hn::LoadU(d, pixels + x);
  if constexpr (kChannels == 2) hn::LoadInterleaved2(d, pixels + 2 * x, v[0], v[1]);
  if constexpr (kChannels == 3) hn::LoadInterleaved3(d, pixels + 3 * x, v[0], v[1], v[2]);
  if constexpr (kChannels == 4) hn::LoadInterleaved4(d, pixels + 4 * x, v[0], v[1], v[2], v[3]);
  for (std::size_t c = 0; c < kChannels; ++c) hn::StoreU(v[c], d, planes[c] + x);
}

template <class D, class T, std::size_t kChannels>
HWY_INLINE void merge_vector(D d, const std::array<const T*, kChannels>& planes, T* pixels, std::size_t x) {
  hn::Vec<D> v[kChannels];
  for (std::size_t c = 0; c < kChannels; ++c) v[c] = hn::LoadU(d, planes[c] + x);
  if constexpr (kChannels == 1) hn::StoreU(v[0], d, pixels + x);
  if constexpr (kChannels == 2) hn::StoreInterleaved2(v[0], v[1], d, pixels + 2 * x);
  if constexpr (kChannels == 3) hn::StoreInterleaved3(v[0], v[1], v[2], d, pixels + 3 * x);
  if constexpr (kChannels == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, pixels + 4 * x);
}

template <std::size_t kChannels, class T>
HWY_INLINE std::array<T*, kChannels> rows_of(BatchView<T> planes, std::size_t frame, std::size_t y) {
  std::array<T*, kChannels> rows;
  for (std::size_t c = 0; c < kChannels; ++c) rows[c] = planes.frame(frame * kChannels + c).row(y);
  return rows;
}

template <class T, std::size_t kChannels>
void work_on_row(const ColourTask& task, BatchView<const T> in, BatchView<T> out, std::size_t frame, std::size_t y) {
  using Samples = hn::ScalableTag<T>;
  constexpr std::size_t kStep = kLanes<Samples>;
  const std::size_t cols = task.pixels.frame.cols;
  // A row's last vector overlaps the one before it. Shorter rows go a sample at a time.
  const std::size_t in_vectors = cols >= kStep ? cols : 0;
  if (task.kind == ColourTask::Kind::split) {
    const T* pixels = in.frame(frame).row(y);
    const auto planes = rows_of<kChannels>(out, frame, y);
    for (std::size_t x = 0; x < in_vectors; x += kStep)
      split_vector(Samples(), pixels, planes, std::min(x, cols - kStep));
    for (std::size_t i = in_vectors * kChannels; i < cols * kChannels; ++i)
      planes[i % kChannels][i / kChannels] = pixels[i];
  } else if (task.kind == ColourTask::Kind::merge) {
    T* pixels = out.frame(frame).row(y);
    const auto planes = rows_of<kChannels>(in, frame, y);
    for (std::size_t x = 0; x < in_vectors; x += kStep)
      merge_vector(Samples(), planes, pixels, std::min(x, cols - kStep));
    for (std::size_t i = in_vectors * kChannels; i < cols * kChannels; ++i)
      pixels[i] = planes[i % kChannels][i / kChannels];
  } else {
    const T* __restrict pixels = in.frame(frame).row(y);
    T* __restrict greys = out.frame(frame).row(y);
    for (std::size_t x = 0; x < cols; ++x, pixels += kChannels)
      greys[x] = grey_of<T>(int{kChannels}, [pixels](int c) { return pixels[c]; });
  }
}

template <class T>
void work_on_band(const ColourTask& task, BatchView<const T> in, BatchView<T> out, Band band) {
  const std::array workers = {work_on_row<T, 1>, work_on_row<T, 2>, work_on_row<T, 3>, work_on_row<T, 4>};
  const auto work = workers.at(static_cast<std::size_t>(task.channels - 1));
  for_each_frame(band, task.pixels.frame.rows, [&](std::size_t frame, Band rows) {
    for (std::size_t y = rows.begin; y < rows.end; ++y) work(task, in, out, frame, y);
  });
}

// Highway cannot export a template.
auto band_workers() { return std::tuple(AMASIA_FOR_ALL_LEVELS(&work_on_band)); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(band_workers);

struct Planner {
  template <class T>
  static Pipeline plan(Runtime& runtime, const ColourTask& task) {
    const auto work = std::get<decltype(&HWY_NAMESPACE::work_on_band<T>)>(HWY_DYNAMIC_DISPATCH(band_workers)());
    return {{task.name(), [=, team = runtime.team()](const Operands& images) {
               team.share(task.pixels.frames * task.pixels.frame.rows, [&](Band band) {
                 work(task, batch_of<const T>(images.input()), batch_of<T>(images.output()), band);
               });
             }}};
  }
};

}  // namespace

Implementations tuned_colour() { return vectorized(ColourTasks<Runtime, Planner>::all()); }

}  // namespace amasia::openmp
#endif

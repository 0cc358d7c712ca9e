// A thread owns a band of the rows of all frames, and takes rows that have no gap between them as one. It fills a whole
// vector of the output at a time, so that large outputs can stream past the caches. Bound by memory.

#include "amasia/convert.hpp"
#include "core/kernels/convert_math.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/convert/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

constexpr Floats kD;
constexpr std::size_t kStep = kLanes<Floats>;

/// Window::convert() before any rounding.
template <class Samples>
HWY_INLINE hn::Vec<Floats> levels_of(Samples samples, const Window& window) {
  hn::Vec<Floats> values;
  if constexpr (std::is_same_v<Samples, hn::Vec<Floats>>) {
    values = samples;
  } else {
    values = hn::ConvertTo(kD, hn::PromoteTo(Ints(), samples));
  }
  return hn::MulSub(hn::Sub(values, hn::Set(kD, window.origin)), hn::Set(kD, window.scale),
                    hn::Set(kD, window.remainder));
}

HWY_INLINE hn::Vec<Ints> nearest_bytes(hn::Vec<Floats> levels) {
  const auto capped = hn::Add(hn::Min(levels, hn::Set(kD, 255)), hn::Set(kD, kJustUnderHalf));
  return truncated(hn::IfThenElseZero(hn::Gt(levels, hn::Zero(kD)), capped));
}

/// A vector of the output, from `load(i)`: the input's samples from number i on.
template <class To, class Load>
HWY_INLINE auto converted(const Window& window, const Load& load) {
  if constexpr (std::is_same_v<To, float>) {
    return levels_of(load(0), window);
  } else {
    const auto quarter = [&](std::size_t i) HWY_ATTR { return nearest_bytes(levels_of(load(i * kStep), window)); };
    return pack_bytes(quarter(0), quarter(1), quarter(2), quarter(3));
  }
}

template <class From, class To>
HWY_FLATTEN void convert_run(const From* from, To* to, std::size_t count, std::size_t ahead, const Window window,
                             bool stream) {
  const hn::Rebind<From, Floats> samples;
  using Out = hn::ScalableTag<To>;
  if (count < kLanes<Out>) {
    const auto load = [&](std::size_t i) HWY_ATTR {
      return i < count ? load_first(samples, from + i, std::min(kStep, count - i)) : hn::Zero(samples);
    };
    store_first(converted<To>(window, load), Out(), to, count);
    return;
  }
  write_vectors(Out(), to, count, stream, [=](std::size_t x) HWY_ATTR {
    for (std::size_t i = 0; i < kLanes<Out>; i += kCacheLine / sizeof(From)) hwy::Prefetch(from + ahead + x + i);
    return converted<To>(window, [=](std::size_t i) HWY_ATTR { return hn::LoadU(samples, from + x + i); });
  });
}

template <class From, class To>
void convert_rows(const Operands& images, Window window, Band band, bool stream) {
  const auto input = batch_of<const From>(images.input);
  const auto output = batch_of<To>(images.output);
  for_each_frame(band, input.size.frame.rows, [&](std::size_t frame, Band rows) {
    const ImageView<const From> in = input.frame(frame);
    const ImageView<To> out = output.frame(frame);
    const std::size_t ahead = prefetch_distance(in);
    for_each_run(rows, in.size.cols, is_packed(in) && is_packed(out), [&](std::size_t y, std::size_t count) {
      convert_run(in.row(y), out.row(y), count, ahead, window, stream);
    });
  });
  hwy::FlushStream();
}

void convert_band(const Operands& images, Window window, Band band, bool stream) {
  const auto from = [&]<class From>(From /*sample*/) {
    (images.output.sample_bytes == 1 ? convert_rows<From, std::uint8_t> : convert_rows<From, float>)(images, window,
                                                                                                     band, stream);
  };
  if (images.input.sample_bytes == 1) {
    from(std::uint8_t{});
  } else if (images.input.sample_bytes == 2) {
    from(std::uint16_t{});
  } else {
    from(float{});
  }
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(convert_band);

/// Stacked frames as one tall image.
Operands joined(Operands images) {
  if (!is_stacked(images.input) || !is_stacked(images.output)) return images;
  for (Surface* surface : {&images.input, &images.output}) surface->size.rows *= std::exchange(surface->frames, 1);
  return images;
}

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& convert, BatchSize size) {
  const bool stream = runtime.should_stream(size.pixels() * sizeof(To));
  return {{"convert", [=, window = window_of(convert), team = runtime.team()](const Operands& images) {
             team.share(size.frames * size.frame.rows,
                        [&](Band band) { HWY_DYNAMIC_DISPATCH(convert_band)(joined(images), window, band, stream); });
           }}};
}

}  // namespace

Implementations tuned_convert() {
  return implement(plan_convert<std::uint8_t, std::uint8_t>, plan_convert<std::uint8_t, float>,
                   plan_convert<std::uint16_t, std::uint8_t>, plan_convert<std::uint16_t, float>,
                   plan_convert<float, std::uint8_t>, plan_convert<float, float>);
}

}  // namespace amasia::openmp
#endif

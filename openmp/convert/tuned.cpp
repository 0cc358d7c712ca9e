// A thread owns a band of the rows of all frames, and takes rows that have no gap between them as one. It fills a whole
// vector of the output at a time, so that large outputs can stream past the caches. Bound by memory, except that a byte
// leaves little time for float arithmetic: integers that keep their levels skip it, and so do bytes where one
// instruction can look them up.

#include <algorithm>
#include <utility>

#include "amasia/convert.hpp"
#include "core/kernels/convert_math.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/convert/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"
#include "openmp/runtime/table-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

constexpr Floats kD;
constexpr std::size_t kStep = kLanes<Floats>;

// Each method makes a vector of the output from `load(d, i)`: the lanes `d` of the input, from sample number i on.

/// converted() in vectors.
template <class From, class To>
struct ByArithmetic {
  LevelWindow window;

  template <class Load>
  HWY_INLINE auto operator()(const Load& load) const {
    const auto levels = [&](std::size_t i, float remainder) AMASIA_INLINED {
      const auto samples = load(hn::Rebind<From, Floats>(), i * kStep);
      hn::Vec<Floats> values;
      if constexpr (std::is_same_v<From, float>) {
        values = samples;
      } else {
        values = hn::ConvertTo(kD, hn::PromoteTo(Ints(), samples));
      }
      return hn::MulSub(hn::Sub(values, hn::Set(kD, window.origin)), hn::Set(kD, window.scale), hn::Set(kD, remainder));
    };
    if constexpr (std::is_same_v<To, float>) {
      return levels(0, window.remainder);
    } else {
      static_assert(OneOf<To, std::uint8_t, std::uint16_t>);
      constexpr float kWhite = std::numeric_limits<To>::max();
      const auto rounded = [&](std::size_t i) AMASIA_INLINED {
        const auto raised = levels(i, window.remainder - kJustUnderHalf);
        // x86's Min() passes a NaN on from its second operand. Packing then makes 0 of it, as of every negative level.
        return truncated(HWY_ARCH_X86 ? hn::Min(hn::Set(kD, kWhite), raised) : raised);
      };
      const auto first = rounded(0);  // arguments could be loaded backwards, which misleads the prefetcher
      const auto second = rounded(1);
      if constexpr (sizeof(To) == 2) {
        return pack_words(first, second);
      } else {
        const auto third = rounded(2);
        return pack_bytes(first, second, third, rounded(3));
      }
    }
  }
};

/// From integers to bytes, in the default window.
template <class From>
struct ByClamping {
  template <class Load>
  HWY_INLINE hn::Vec<Bytes> operator()(const Load& load) const {
    if constexpr (sizeof(From) == 1) {
      return load(Bytes(), 0);
    } else {
      const auto clamped = [&](std::size_t i) AMASIA_INLINED {
        return hn::BitCast(Bytes(), hn::Min(load(UShorts(), i), hn::Set(UShorts(), 255)));
      };
      return hn::ConcatEven(Bytes(), clamped(kLanes<UShorts>), clamped(0));
    }
  }
};

/// From bytes to bytes.
struct ByTable {
  LookUp look_up;

  template <class Load>
  HWY_INLINE hn::Vec<Bytes> operator()(const Load& load) const {
    return look_up(load(Bytes(), 0));
  }
};

/// The method is a copy that no store can alias, and so stays in registers.
template <class From, class To, class Method>
HWY_NOINLINE void convert_frame(const Method method, ImageView<const From> in, ImageView<To> out, Band rows,
                                bool stream) {
  using Out = hn::ScalableTag<To>;
  const std::size_t ahead = prefetch_distance(in);
  const std::size_t output_ahead = prefetch_distance(out);
  // Otherwise the processor's own prefetching keeps up, and is faster.
  const bool should_prefetch = sizeof(From) > sizeof(To) || (in.stride - in.size.cols) * sizeof(From) > kCacheLine;
  const Run run(rows, in.size.cols, is_packed(in) && is_packed(out));
  for (std::size_t y = rows.begin; y < rows.end; y += run.rows) {
    const auto convert = [&, from = in.row(y)](std::size_t x, std::size_t lanes) AMASIA_INLINED {
      if (should_prefetch) {
        for (std::size_t i = 0; i < lanes; i += kCacheLine / sizeof(From)) prefetch(from + ahead + x + i);
      }
      return method([&](auto d, std::size_t i)
                        AMASIA_INLINED { return i < lanes ? load_up_to(d, from + x + i, lanes - i) : hn::Zero(d); });
    };
    write_vectors(Out(), out.row(y), run.pixels, output_ahead, stream, convert);
  }
}

template <class From, class To, class Method>
void convert_by(const Method& method, BatchView<const From> input, BatchView<To> output, Band band, bool stream) {
  for_each_frame(band, input.size.frame.rows, [&](std::size_t frame, Band rows) {
    convert_frame(method, input.frame(frame), output.frame(frame), rows, stream);
  });
  hwy::FlushStream();
}

template <class From, class To>
void convert_rows(BatchView<const From> input, BatchView<To> output, LevelWindow window, Band band, bool stream) {
  if constexpr (std::is_unsigned_v<From> && std::is_same_v<To, std::uint8_t>) {
    if (window.origin == 0 && window.scale == 1 && window.remainder == 0) {
      convert_by<From, To>(ByClamping<From>(), input, output, band, stream);
      return;
    }
  }
  if constexpr (sizeof(From) == 1 && sizeof(To) == 1 && HWY_TARGET <= HWY_AVX3_DL) {
    Table table;
    for (std::size_t level = 0; level < table.size(); ++level)
      table[level] = converted<To>(window, static_cast<float>(level));
    convert_by<From, To>(ByTable{LookUp(table)}, input, output, band, stream);
  } else {
    convert_by<From, To>(ByArithmetic<From, To>{window}, input, output, band, stream);
  }
}

// Highway cannot export a template.
auto converters() {
  return AllConversions::give_to([](auto... each) {
    return std::tuple(&convert_rows<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  });
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(converters);

template <class From, class To>
Pipeline plan_convert(Runtime& runtime, const Convert<From, To>& convert, BatchSize size) {
  const bool stream = runtime.should_stream(size.pixels() * sizeof(To));
  constexpr std::size_t kPixelsBetweenLooks = std::size_t{1} << 24;
  const std::size_t rows = ceil_div(kPixelsBetweenLooks, size.frame.cols);
  const auto run = std::get<decltype(&HWY_NAMESPACE::convert_rows<From, To>)>(HWY_DYNAMIC_DISPATCH(converters)());
  return {{"convert", [=, window = window_of(convert), team = runtime.team()](const Operands& images) {
             const bool can_join = is_stacked(images.input()) && is_stacked(images.output());
             const auto input = batch_of<const From>(can_join ? as_one_image(images.input()) : images.input());
             const auto output = batch_of<To>(can_join ? as_one_image(images.output()) : images.output());
             team.share(size.frames * size.frame.rows, [&](Band band) {
               for (std::size_t y = band.begin; y < band.end && !is_interrupted(); y += rows)
                 run(input, output, window, {y, std::min(y + rows, band.end)}, stream);
             });
           }}};
}

}  // namespace

Implementations tuned_convert() {
  return vectorized(AllConversions::give_to([](auto... each) {
    return implement(plan_convert<typename decltype(each)::Input, OutputOf<decltype(each)>>...);
  }));
}

}  // namespace amasia::openmp
#endif

// Each thread counts a band of rows (see count.cpp), and later maps it. Mapping looks up a whole vector of pixels with
// byte shuffles, and is bound by memory.

#include "amasia/histeq.hpp"
#include "openmp/histeq/count.hpp"
#include "openmp/histeq/table.hpp"
#include "openmp/runtime/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/histeq/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

using Levels = hn::Vec<Bytes>;

#if HWY_TARGET <= HWY_AVX3_DL
/// One instruction looks up 128 entries.
HWY_INLINE Levels look_up(const Table& table, Levels levels) {
  const auto half = [&](std::size_t first) HWY_ATTR {
    return Levels{_mm512_permutex2var_epi8(hn::LoadU(Bytes(), &table[first]).raw, levels.raw,
                                           hn::LoadU(Bytes(), &table[first + 64]).raw)};
  };
  return hn::IfThenElse(hn::TestBit(levels, hn::Set(Bytes(), 128)), half(128), half(0));
}
#else
/// One shuffle looks up 16 entries. The upper bits of the level choose between halves of the `kCount` entries.
template <std::size_t kFirst = 0, std::size_t kCount = kLevels>
HWY_INLINE Levels look_up(const Table& table, Levels levels) {
  const Bytes d;
  if constexpr (kCount == 16) {
    return hn::TableLookupBytes(hn::LoadDup128(d, &table[kFirst]), hn::And(levels, hn::Set(d, 15)));
  } else {
    return hn::IfThenElse(hn::TestBit(levels, hn::Set(d, kCount / 2)),
                          look_up<kFirst + kCount / 2, kCount / 2>(table, levels),
                          look_up<kFirst, kCount / 2>(table, levels));
  }
}
#endif

void map_band(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out, const Table& shared_table, Band band,
              bool stream) {
  alignas(64) const Table table = shared_table;
  const std::size_t cols = in.size.cols;
  for (std::size_t y = band.begin; y < band.end; ++y) {
    const std::uint8_t* row = in.row(y);
    if (cols < kLanes<Bytes>) {
      std::transform(row, row + cols, out.row(y), [&](std::uint8_t level) { return table[level]; });
      continue;
    }
    const std::uint8_t* upcoming = in.row(std::min(y + 1, band.end - 1));
    write_vectors(Bytes(), out.row(y), cols, stream, [&, row, upcoming](std::size_t x) HWY_ATTR {
      hwy::Prefetch(upcoming + x);
      return look_up(table, hn::LoadU(Bytes(), row + x));
    });
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

/// Returns a function that writes an image's 256 counts.
auto make_counter(Runtime& runtime) {
  const Team team = runtime.team();
  const auto partial = runtime.allocate_array<std::uint32_t>(static_cast<std::size_t>(team.threads) * kLevels);
  return [=](const Surface& input, std::uint32_t* counts) {
    std::size_t bands = 0;
    team.share(input.size.rows, [&](Band band) {
      const Counts own = count_band(view_of<const std::uint8_t>(input), band);
      std::ranges::copy(own, partial.get() + band.index * kLevels);
      if (band.index == 0) bands = band.count;
    });
    std::fill_n(counts, kLevels, 0);
    for (std::size_t i = 0; i < bands * kLevels; ++i) counts[i % kLevels] += partial.get()[i];
  };
}

HWY_EXPORT(map_band);

Pipeline plan_histogram(Runtime& runtime, const Histogram& /*histogram*/, Size /*size*/) {
  return {{"histogram", [count = make_counter(runtime)](const Operands& images) {
             count(images.input, view_of<std::uint32_t>(images.output).data);
           }}};
}

Pipeline plan_histeq(Runtime& runtime, const Histeq& /*histeq*/, Size size) {
  const auto counts = runtime.allocate_array<std::uint32_t>(kLevels);
  const auto count = [=, counter = make_counter(runtime)](const Operands& images) {
    counter(images.input, counts.get());
  };
  const auto map = [=, team = runtime.team(), stream = runtime.should_stream(size.pixels())](const Operands& images) {
    const Table table = build_table(counts.get(), size.pixels());
    team.share(size.rows, [&](Band band) {
      HWY_DYNAMIC_DISPATCH(map_band)(view_of<const std::uint8_t>(images.input), view_of<std::uint8_t>(images.output),
                                     table, band, stream);
    });
  };
  return {{"histogram", count}, {"mapping", map}};
}

}  // namespace

Implementations tuned_histeq() { return implement(plan_histeq, plan_histogram); }

}  // namespace amasia::openmp
#endif

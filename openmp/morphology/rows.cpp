#include "openmp/morphology/rows.hpp"

#include <tuple>

#include "core/plans/pipeline.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/morphology/rows.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

/// NaN is above all else.
template <bool kIsDilation, class V>
HWY_INLINE V extreme(V a, V b) {
  if constexpr (std::is_integral_v<hn::TFromV<V>>) {
    return kIsDilation ? hn::Max(a, b) : hn::Min(a, b);
  } else {
    const auto is_b_higher = hn::Or(hn::Lt(a, b), hn::IsNaN(b));
    return kIsDilation ? hn::IfThenElse(is_b_higher, b, a) : hn::IfThenElse(is_b_higher, a, b);
  }
}

template <class T, bool kIsDilation, std::size_t kRows>
void combine(const typename RowKernels<T>::Rows& rows, T* to, std::size_t count, bool stream) {
  const hn::ScalableTag<T> d;
  write_vectors(d, to, count, 0, stream, [d, from = rows](std::size_t x, std::size_t lanes) AMASIA_INLINED {
    auto result = load_up_to(d, from[0] + x, lanes);
    for (std::size_t i = 1; i < kRows; ++i) result = extreme<kIsDilation>(result, load_up_to(d, from[i] + x, lanes));
    return result;
  });
}

template <class T, bool kIsDilation>
void advance(const T* row, const T* ahead, T* running, const T* other, T* to, std::size_t count) {
  const hn::ScalableTag<T> d;
  const auto step = [&](std::size_t x, std::size_t lanes) AMASIA_INLINED {
    prefetch(ahead + x);
    const auto so_far = extreme<kIsDilation>(load_up_to(d, row + x, lanes), hn::LoadU(d, running + x));
    hn::StoreU(so_far, d, running + x);
    hn::StoreU(extreme<kIsDilation>(so_far, hn::LoadU(d, other + x)), d, to + x);
  };
  std::size_t x = 0;
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) step(x, hn::Lanes(d));
  if (x < count) step(x, count - x);
}

template <class T>
void subtract(const typename RowKernels<T>::Rows& rows, T* to, std::size_t count, bool stream) {
  const hn::ScalableTag<T> d;
  write_vectors(d, to, count, 0, stream, [d, from = rows](std::size_t x, std::size_t lanes) AMASIA_INLINED {
    return load_up_to(d, from[0] + x, lanes) - load_up_to(d, from[1] + x, lanes);
  });
}

template <class T, bool kIsDilation>
RowKernels<T> one_way() {
  return {{combine<T, false, 1>, combine<T, kIsDilation, 2>, combine<T, kIsDilation, 3>, combine<T, kIsDilation, 4>,
           combine<T, kIsDilation, 5>},
          advance<T, kIsDilation>,
          subtract<T>};
}

template <class T>
RowKernels<T> kernels_of(bool is_dilation) {
  return is_dilation ? one_way<T, true>() : one_way<T, false>();
}

// Highway cannot export a template.
auto all_kernels() { return std::tuple(AMASIA_FOR_ALL_LEVELS(&kernels_of)); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(all_kernels);

template <class T>
RowKernels<T> row_kernels(bool is_dilation) {
  return std::get<RowKernels<T> (*)(bool)>(HWY_DYNAMIC_DISPATCH(all_kernels)())(is_dilation);
}

template RowKernels<std::uint8_t> row_kernels(bool);
template RowKernels<std::uint16_t> row_kernels(bool);
template RowKernels<float> row_kernels(bool);

}  // namespace amasia::openmp
#endif

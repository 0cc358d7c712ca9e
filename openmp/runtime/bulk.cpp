#include "openmp/runtime/bulk.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/runtime/bulk.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

void copy_vectors(const std::uint8_t* from, std::uint8_t* to, std::size_t bytes) {
  const Bytes d;
  for (std::size_t i = 0; i < bytes; i += hn::Lanes(d)) hn::Stream(hn::Load(d, from + i), d, to + i);
  hwy::FlushStream();
}

std::int64_t running_target() { return HWY_TARGET; }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {

HWY_EXPORT(copy_vectors);
HWY_EXPORT(running_target);

void stream_copy(const std::uint8_t* from, std::uint8_t* to, std::size_t bytes) {
  HWY_DYNAMIC_DISPATCH(copy_vectors)(from, to, bytes);
}

void end_streaming() { hwy::FlushStream(); }

std::string vector_target() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(running_target)()); }

}  // namespace amasia::openmp
#endif

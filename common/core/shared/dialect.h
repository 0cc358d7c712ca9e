// This folder's headers are read by C++, CUDA and OpenCL C alike. They hold what a plan hands to a GPU's kernel, and
// the arithmetic that both GPU backends need. `unsigned` has 32 bits in all three, and `unsigned long` 64.

#pragma once

#if defined(__CUDA_ARCH__) || !defined(__cplusplus)
#define SHARED_PRAGMA(words) _Pragma(#words)
#define SHARED_UNROLL _Pragma("unroll")
#define SHARED_UNROLL_BY(count) SHARED_PRAGMA(unroll count)
#else
#define SHARED_UNROLL
#define SHARED_UNROLL_BY(count)
#endif

#ifdef __cplusplus
#define SHARED_BEGIN namespace amasia {
#define SHARED_END }
#define SHARED_STRUCT(Name) struct Name
#define SHARED_FUNCTION constexpr
#define SHARED_CAST(Type, value) static_cast<Type>(value)
#define SHARED_HIGH_PRODUCT(a, b) (static_cast<unsigned long>(a) * (b) >> 32)
#else
#define SHARED_BEGIN
#define SHARED_END
#define SHARED_STRUCT(Name) \
  typedef struct Name Name; \
  struct Name
#define SHARED_FUNCTION static inline __attribute__((always_inline))
#define SHARED_CAST(Type, value) ((Type)(value))
// With a product in 64 bits, NVIDIA's compiler makes Canny's front end 17% slower.
#define SHARED_HIGH_PRODUCT(a, b) mul_hi(a, b)
#endif

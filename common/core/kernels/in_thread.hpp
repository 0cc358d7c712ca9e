#pragma once

// Marks code that serves threads of the host and of CUDA devices alike.
#ifdef __CUDACC__
#define AMASIA_IN_THREAD __device__ __forceinline__
#else
#define AMASIA_IN_THREAD
#endif

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace amasia::openmp {

/// Copies past the caches. Both addresses and `bytes` are multiples of 64.
void stream_copy(const std::uint8_t* from, std::uint8_t* to, std::size_t bytes);

/// Makes what this thread has streamed past the caches visible to the others.
void end_streaming();

/// The Highway target that tuned variants run on here, such as "AVX2".
std::string vector_target();

}  // namespace amasia::openmp

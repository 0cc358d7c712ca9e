#include "core/streams/staging.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>

namespace amasia {
namespace {

/// Of the pixels' byte number `index`.
std::byte* address_of(const Surface& surface, std::size_t index) {
  const std::size_t row = index / surface.row_bytes();
  return view_of<std::byte>(surface).data + row / surface.size.rows * surface.frame_pitch +
         row % surface.size.rows * surface.pitch + index % surface.row_bytes();
}

}  // namespace

void copy_on_host(const Surface& from, const Surface& to, int threads) {
  constexpr std::size_t kShare = std::size_t{128} << 10;
  const std::size_t total = from.batch_size().pixels() * from.type.bytes;
  const std::size_t run = is_dense(from) && is_dense(to) ? total : from.row_bytes();
#pragma omp parallel for schedule(dynamic) \
    num_threads(threads > 0 ? threads : omp_get_max_threads()) if (total > 2 * kShare)
  for (std::size_t begin = 0; begin < total; begin += kShare) {
    for (std::size_t at = begin, end = std::min(begin + kShare, total); at < end;) {
      const std::size_t bytes = std::min(end - at, run - at % run);
      std::memcpy(address_of(to, at), address_of(from, at), bytes);
      at += bytes;
    }
  }
}

}  // namespace amasia

#include "amasia/image.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstdlib>

#include "amasia/batch.hpp"
#include "core/arithmetic.hpp"
#include "core/host/host_memory.hpp"

namespace amasia {

void check_size(Size size) {
  constexpr std::size_t kLongestSide = std::size_t{1} << 24;
  constexpr std::size_t kPixelLimit = std::size_t{1} << 32;
  if (size.rows == 0 || size.cols == 0) {
    throw InputError(fmt::format("the image size {}x{} is empty: each side must be at least 1", size.rows, size.cols));
  }
  if (size.rows > kLongestSide || size.cols > kLongestSide || size.pixels() >= kPixelLimit) {
    throw InputError(fmt::format("the image size {}x{} is too large: the limits are {} a side and {} pixels in all",
                                 size.rows, size.cols, kLongestSide, kPixelLimit - 1));
  }
}

void check_batch_size(BatchSize size) {
  constexpr std::size_t kMostFrames = std::size_t{1} << 24;
  check_size(size.frame);
  if (size.frames == 0 || size.frames > kMostFrames) {
    throw InputError(fmt::format("a batch has from 1 to {} frames, not {}", kMostFrames, size.frames));
  }
}

namespace detail {

void FreeHostMemory::operator()(void* memory) const noexcept { std::free(memory); }

HostMemory allocate_host_memory(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  const std::size_t padded = round_up(bytes, alignment);
  require_host_memory(padded);
  HostMemory memory(std::aligned_alloc(alignment, padded));
  if (!memory) throw OutOfHostMemory(padded, "the system refused it");
  // Only a hint. With small pages, a stencil over a large image spends much of its time on TLB misses.
  if (alignment == kHugePage) madvise(memory.get(), padded, MADV_HUGEPAGE);
  return memory;
}

}  // namespace detail
}  // namespace amasia

#include "harness/inputs/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "amasia/image_file.hpp"
#include "core/parallel_rows.hpp"
#include "harness/inputs/hash.hpp"

namespace amasia {
namespace {

template <class T>
Image<T> repeated(const Image<T>& tile, Size size) {
  const std::size_t rows = tile.size().rows;
  const std::size_t cols = tile.size().cols;
  Image<T> image(size);
  for_each_row(size, [&](std::size_t y) {
    for (std::size_t x = 0; x < size.cols; x += cols) {
      std::copy_n(&tile(y % rows, 0), std::min(cols, size.cols - x), &image(y, x));
    }
  });
  return image;
}

template <class T>
std::uint64_t hash_levels(const Image<T>& image) {
  std::vector<std::uint64_t> row_hashes(image.size().rows);
  for_each_row(image.size(), [&](std::size_t y) {
    std::uint64_t hash = 0;
    for (std::size_t x = 0; x < image.size().cols; ++x) {
      hash += scramble(x << 32 | std::bit_cast<std::uint32_t>(static_cast<float>(image(y, x))));
    }
    row_hashes[y] = hash;
  });
  std::uint64_t hash = 0;
  for (const std::uint64_t row_hash : row_hashes) hash = scramble(hash ^ row_hash);
  return hash;
}

}  // namespace

AnyImage load(const Source& source, Size size, bool as_float, std::string* conversion) {
  if (!source.file.empty()) {
    if (as_float) return read_image<float>(source.file, conversion);
    return read_image<std::uint8_t>(source.file, conversion);
  }
  Image<std::uint8_t> image = find_pattern(source.pattern).generate(size, source.seed);
  if (as_float) return tabulate<float>(size, image);
  return image;
}

AnyImage resize(AnyImage image, Size size) {
  if (surface_of(image).size == size) return image;
  return std::visit([&](const auto& tile) -> AnyImage { return repeated(tile, size); }, image);
}

std::string checksum(const AnyImage& image) {
  return fmt::format("{:016x}", std::visit([](const auto& typed) { return hash_levels(typed); }, image));
}

}  // namespace amasia

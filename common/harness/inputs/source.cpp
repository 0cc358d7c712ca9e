#include "harness/inputs/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "core/host/parallel_rows.hpp"
#include "core/text/parse.hpp"
#include "core/text/text.hpp"
#include "harness/inputs/hash.hpp"

namespace amasia {
namespace {

/// Unless a pattern has its own, 16-bit samples have it in their high byte, and noise in the low one.
template <class T>
AnyImage generate(const Pattern& pattern, std::uint64_t seed, BatchSize size) {
  if (std::is_same_v<T, std::uint8_t> && size.frames == 1) return pattern.generate(size.frame, seed);
  Batch<T> frames(size);
  for_each_frame(size, [&](std::size_t i) {
    if (std::is_same_v<T, std::uint16_t> && pattern.generate_words != nullptr) {
      std::copy_n(pattern.generate_words(size.frame, seed + i).data(), size.frame.pixels(), frames.frame(i).data);
      return;
    }
    const Image<std::uint8_t> levels = pattern.generate(size.frame, seed + i);
    for_each_row(size.frame, [&](std::size_t y) {
      T* row = frames.frame(i).row(y);
      std::copy_n(&levels(y, 0), size.frame.cols, row);
      if constexpr (std::is_same_v<T, std::uint16_t>) {
        for (std::size_t x = 0; x < size.frame.cols; ++x)
          row[x] = static_cast<T>(row[x] * 256U + random_bits(~(seed + i), y, x) % 256);
      }
    });
  });
  return frames;
}

template <class T>
void repeat(ImageView<const T> tile, std::size_t roll, ImageView<T> frame) {
  for_each_row(frame.size, [&](std::size_t y) {
    const T* row = tile.row((y + roll) % tile.size.rows);
    for (std::size_t x = 0, from = roll % tile.size.cols; x < frame.size.cols; from = 0) {
      const std::size_t run = std::min(tile.size.cols - from, frame.size.cols - x);
      std::copy_n(row + from, run, &frame(y, x));
      x += run;
    }
  });
}

std::uint64_t hash_in_order(const std::vector<std::uint64_t>& parts) {
  std::uint64_t hash = 0;
  for (const std::uint64_t part : parts) hash = scramble(hash ^ part);
  return hash;
}

template <class T>
std::uint64_t hash_levels(ImageView<const T> image) {
  std::vector<std::uint64_t> row_hashes(image.size.rows);
  for_each_row(image.size, [&](std::size_t y) {
    std::uint64_t hash = 0;
    for (std::size_t x = 0; x < image.size.cols; ++x) {
      hash += scramble(x << 32 | std::bit_cast<std::uint32_t>(static_cast<float>(image(y, x))));
    }
    row_hashes[y] = hash;
  });
  return hash_in_order(row_hashes);
}

decltype(ReadOptions::levels) parse_levels(const std::string& text) {
  if (text == "auto") return AutoLevels{};
  const std::vector<std::string> ends = split(text, ',');
  if (ends.size() != 2) throw InputError(fmt::format("--levels takes LOW,HIGH or auto, not '{}'", text));
  const LevelWindow window{parse_number("--levels' LOW", ends[0]), parse_number("--levels' HIGH", ends[1])};
  check_window(window);
  return window;
}

}  // namespace

Option levels_option() { return {"levels", "LOW,HIGH|auto", "The input's stored values that are black and white"}; }

std::string checked_levels(const Arguments& arguments) {
  const std::string* text = given(arguments, "levels");
  if (text == nullptr) return "";
  if (!arguments.contains("input")) throw InputError("--levels needs --input");
  parse_levels(*text);
  return *text;
}

std::string Source::description() const {
  if (file.empty()) return fmt::format("{}, seed {}", pattern, seed);
  return std::filesystem::path(name.empty() ? file : name).filename().string() +
         (levels.empty() ? "" : ", levels " + levels);
}

AnyImage load(const Source& source, Shape shape, ReadRequest request) {
  if (!source.levels.empty()) request.options.levels = parse_levels(source.levels);
  request.most_frames = shape.frames;
  request.name = source.name;
  request.remedies.first_frame = "--batch 1";
  request.remedies.levels = "--levels LOW,HIGH or --levels auto";
  const auto load_as = [&]<class T>(T) -> AnyImage {
    if (!source.file.empty()) return read_requested<T>(source.file, request);
    return generate<T>(find_pattern(source.pattern), source.seed, shape.batch_size());
  };
  return with_sample_of<std::uint8_t, std::uint16_t, float>(shape.type, load_as);
}

AnyImage resize(AnyImage images, BatchSize size) {
  if (images.shape().batch_size() == size) return images;
  return images.visit([&]<class T>(BatchView<const T> tiles) -> AnyImage {
    Batch<T> frames(size);
    const std::size_t count = tiles.size.frames;
    for_each_frame(size, [&](std::size_t i) { repeat(tiles.frame(i % count), i / count, frames.frame(i)); });
    return frames;
  });
}

std::string checksum(const AnyImage& image) {
  std::vector<std::uint64_t> hashes(image.shape().frames);
  for_each_frame(image.shape().batch_size(), [&](std::size_t i) {
    hashes[i] = image.visit([=](auto frames) { return hash_levels(frames.frame(i)); });
  });
  return fmt::format("{:016x}", hashes.size() == 1 ? hashes.front() : hash_in_order(hashes));
}

}  // namespace amasia

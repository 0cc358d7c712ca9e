// The blur as the downsampling variants apply it. The reference derives its own weights.

#pragma once

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/operations/downsample.hpp"
#include "core/shared/blur_streams.h"

namespace amasia {

struct Blur {
  int factor = 1;
  /// An odd number of them. For 8-bit images they are whole numbers that sum to 256, so that the two passes stay below
  /// 2^24 and are exact in float32 too.
  std::vector<float> weights;

  [[nodiscard]] int radius() const { return static_cast<int>(weights.size() / 2); }
  /// 0 beyond the radius.
  [[nodiscard]] float at(int offset) const {
    return std::abs(offset) > radius() ? 0 : weights[weights.size() / 2 + static_cast<std::size_t>(std::abs(offset))];
  }
};

inline constexpr int kLargestRadius = 96;

Blur make_blur(int factor, double sigma, bool integers);

/// How each sample type is blurred.
template <class T>
struct Blurring;

template <>
struct Blurring<std::uint8_t> {
  static constexpr bool kHasWholeWeights = true;
  static constexpr std::uint8_t sample(float sum) {
    return static_cast<std::uint8_t>((static_cast<int>(sum) + 32768) >> 16);
  }
  /// How many outputs of a row a thread of a streaming kernel owns: enough that its inputs are whole wide loads.
  static constexpr int streaming_outputs(int factor) { return factor <= 3 ? 8 : 4; }
};

template <>
struct Blurring<std::uint16_t> {
  static constexpr bool kHasWholeWeights = false;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the sum is never negative
  static constexpr std::uint16_t sample(float sum) { return static_cast<std::uint16_t>(sum + 0.5F); }
  static constexpr int streaming_outputs(int factor) { return factor == 3 ? 4 : 8 / factor; }
};

template <>
struct Blurring<float> {
  static constexpr bool kHasWholeWeights = false;
  static constexpr float sample(float sum) { return sum; }
  static constexpr int streaming_outputs(int factor) { return factor == 3 ? 2 : 4 / factor; }
};

template <class T>
Blur blur_of(const Downsample<T>& downsample) {
  return make_blur(downsample.factor, downsample.sigma.value_or(downsample.factor), Blurring<T>::kHasWholeWeights);
}

/// The output sample for the weighted sum of both passes.
template <class T>
constexpr T blurred_sample(float sum) {
  return Blurring<T>::sample(sum);
}

// The default sigma reaches three output pixels each way, so seven steps of a streaming kernel add to an output row.
inline constexpr int kUsualReach = 3;
inline constexpr int kLongestReach = 4;
inline constexpr int kLargestStreamingFactor = 4;
/// On unaligned rows, neighbouring warps share sectors. In taller strips they drift apart, and fetch those twice.
inline constexpr int kTallestUnalignedStream = 64;
/// On a multiprocessor. More float streams than this slow the memory down.
inline constexpr std::size_t kMostStreams = 768;

constexpr int steps_of(int reach) { return 2 * reach + 1; }

/// The reach of the streaming kernel for this blur, or 0 if there is none. They take factors up to 4, sigmas up to a
/// little over the default, and weights that fit a byte. At factor 3, a longer reach would spill registers.
int streaming_reach(const Blur& blur);

/// For a Blur that has a streaming kernel.
StreamingWeights streaming_weights(const Blur& blur);

/// A tile's output rows.
inline constexpr int kTiledRows = 8;

/// The input rows that a tiled kernel loads, four at a time.
constexpr int tile_input_rows(int factor, int radius) {
  return round_up((kTiledRows - 1) * factor + 2 * radius + 1, 4);
}

/// Spreads strided accesses to a tile's columns over the banks.
constexpr int padded(int column) { return column + (column >> 3); }

/// A float for each output row: first the weights of each input row, and then the sums of each input column.
inline std::size_t tile_bytes(const Blur& blur, int threads) {
  return static_cast<std::size_t>(tile_input_rows(blur.factor, blur.radius()) + padded(4 * threads)) * kTiledRows *
         sizeof(float);
}

inline constexpr int kMostTileThreads = 224;

/// How a tiled kernel covers a row with tiles of about equal width. A thread takes four input columns.
struct TileShape {
  int outputs;
  int threads;

  /// It needs no more than `most_bytes` on chip, which are at least 32 KiB.
  TileShape(const Blur& blur, std::size_t output_cols, std::size_t most_bytes);
};

}  // namespace amasia

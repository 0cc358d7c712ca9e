#pragma once

#include <cstddef>
#include <cstdint>

#include "amasia/batch.hpp"

namespace amasia {

enum class SampleType : std::uint8_t { u8, f32, u32 };

constexpr SampleType type_of(std::uint8_t /*sample*/) { return SampleType::u8; }
constexpr SampleType type_of(float /*sample*/) { return SampleType::f32; }
constexpr SampleType type_of(std::uint32_t /*label*/) { return SampleType::u32; }

/// Calls `function` with a sample of that type.
template <class Function>
constexpr auto with_sample(SampleType type, const Function& function) {
  if (type == SampleType::u32) return function(std::uint32_t{});
  return type == SampleType::f32 ? function(float{}) : function(std::uint8_t{});
}

/// What an algorithm takes or gives.
struct Shape {
  Size size;  ///< of a frame
  SampleType type = SampleType::u8;
  std::size_t frames = 1;

  [[nodiscard]] BatchSize batch_size() const { return {frames, size}; }
  [[nodiscard]] std::size_t sample_bytes() const {
    return with_sample(type, [](auto sample) { return sizeof(sample); });
  }
  [[nodiscard]] std::size_t frame_bytes() const { return size.pixels() * sample_bytes(); }
  [[nodiscard]] std::size_t bytes() const { return frames * frame_bytes(); }
  friend bool operator==(const Shape&, const Shape&) = default;
};

}  // namespace amasia

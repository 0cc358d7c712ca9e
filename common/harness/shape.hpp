#pragma once

#include <cstddef>
#include <cstdint>

#include "amasia/batch.hpp"
#include "amasia/object.h"
#include "core/devices/tables.hpp"
#include "core/text/sample_names.hpp"

namespace amasia {

/// Calls `function` with a sample of that type, which must be one of those that are listed.
template <class First, class... Others, class Function>
auto with_sample_of(SampleType type, const Function& function) {
  if constexpr (sizeof...(Others) > 0) {
    if (type != SampleType::of<First>()) return with_sample_of<Others...>(type, function);
  } else if (type != SampleType::of<First>()) {
    throw InputError("the benchmarks cannot take samples of " + name_of(type) + " here");
  }
  return function(First{});
}

/// For the types that a benchmark's images have.
template <class Function>
auto with_sample(SampleType type, const Function& function) {
  return with_sample_of<std::uint8_t, std::uint16_t, std::uint32_t, float>(type, function);
}

/// What an algorithm takes or gives. A table is one row of Objects, whose length is 0 until it is known.
struct Shape {
  Size size;  ///< of a frame
  SampleType type = SampleType::u8;
  std::size_t frames = 1;

  static Shape of_table(std::size_t objects) { return {{1, objects}, SampleType::of<Object>()}; }

  [[nodiscard]] bool is_table() const { return amasia::is_table(type); }
  [[nodiscard]] BatchSize batch_size() const { return {frames, size}; }
  [[nodiscard]] std::size_t frame_bytes() const { return size.pixels() * type.bytes; }
  [[nodiscard]] std::size_t bytes() const { return frames * frame_bytes(); }
  friend bool operator==(const Shape&, const Shape&) = default;
};

}  // namespace amasia

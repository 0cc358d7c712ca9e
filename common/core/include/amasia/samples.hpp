#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace amasia {

/// The type of an image's samples, or of a table's rows, as a value.
struct SampleType {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, floating, other };

  Kind kind = Kind::other;
  std::size_t bytes = 1;

  template <class T>
  static constexpr SampleType of() {
    if (std::is_floating_point_v<T>) return {Kind::floating, sizeof(T)};
    if (std::is_integral_v<T>) return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
    return {Kind::other, sizeof(T)};
  }

  static const SampleType u8, u16, u32, f32;

  friend constexpr bool operator==(SampleType, SampleType) = default;
};

inline constexpr SampleType SampleType::u8 = of<std::uint8_t>();
inline constexpr SampleType SampleType::u16 = of<std::uint16_t>();
inline constexpr SampleType SampleType::u32 = of<std::uint32_t>();
inline constexpr SampleType SampleType::f32 = of<float>();

/// A level of any sample type. Unlike a double, it can be made from an int in braces.
struct Level {
  double value;

  template <class Number>
    requires std::is_convertible_v<Number, double>
  constexpr Level(Number number) : value(static_cast<double>(number)) {}
  constexpr operator double() const { return value; }
};

}  // namespace amasia

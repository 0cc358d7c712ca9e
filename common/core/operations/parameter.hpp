#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "amasia/region.hpp"
#include "core/text/facts.hpp"

namespace amasia {

/// The values that a number may have. A real one must also be finite.
struct Bounds {
  static constexpr double kNone = std::numeric_limits<double>::infinity();

  double least = 0;
  double most = kNone;
  int step = 1;  ///< between whole numbers, from the least
  bool excludes_least = false;

  static constexpr Bounds above(double least, double most = kNone) { return {least, most, 1, true}; }
};

/// One of an operation's parameters. It refers to the member that holds it, whose initialiser is its default.
struct Parameter {
  /// A std::uint8_t is an enumeration, whose values have `names`.
  using Member = std::variant<bool*, std::uint8_t*, int*, double*, std::optional<double>*, std::optional<Region>*>;
  /// What an empty optional stands for. An empty region is the whole frame.
  struct Absent {
    std::string_view words;
    double value = 0;
  };

  std::string_view name;
  Member member;
  Bounds bounds;
  std::string_view help;
  Absent absent{};
  std::span<const std::string_view> names{};

  template <class Enumeration>
    requires std::is_same_v<std::underlying_type_t<Enumeration>, std::uint8_t>
  static Parameter among(std::span<const std::string_view> names, std::string_view name, Enumeration* member,
                         std::string_view help) {
    return {name, reinterpret_cast<std::uint8_t*>(member), {0, static_cast<double>(names.size() - 1)}, help, {}, names};
  }

  template <class T>
  [[nodiscard]] T* as() const {
    return std::holds_alternative<T*>(member) ? std::get<T*>(member) : nullptr;
  }

  /// With what an empty optional stands for, in a frame of that size. A region is its four bounds.
  [[nodiscard]] Value value(Size frame) const;
  /// Such as "3, 5 or 7", or "above 0 and at most 1". A flag and a region have none.
  [[nodiscard]] std::string allowed() const;
  /// Throws InputError, which calls it `shown_name`, for a number that is out of bounds.
  void check(std::string_view shown_name) const;
  /// Sets an enumeration. Throws InputError, with the choices, for an unknown name.
  void choose(std::string_view chosen) const;
  /// Throws InputError for a region that does not lie in a frame of that size.
  void check_fit(Size frame) const;
};

}  // namespace amasia

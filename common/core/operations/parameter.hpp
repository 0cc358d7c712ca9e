#pragma once

#include <limits>
#include <optional>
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
  using Member = std::variant<bool*, int*, double*, std::optional<double>*, std::optional<Region>*>;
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
  /// Throws InputError for a region that does not lie in a frame of that size.
  void check_fit(Size frame) const;
};

}  // namespace amasia

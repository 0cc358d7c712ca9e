#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "amasia/measure.hpp"

namespace amasia {

/// A column of the table that users see, in CSV and in Python.
struct ObjectColumn {
  std::string_view name;
  std::variant<unsigned Object::*, unsigned long Object::*, double (Object::*)() const> member;
  bool needs_intensities = false;

  /// A real number has 17 significant digits, which give the same double back.
  [[nodiscard]] std::string text_of(const Object& object) const;
};

inline constexpr std::array<ObjectColumn, 13> kObjectColumns = {{{"frame", &Object::frame},
                                                                 {"label", &Object::label},
                                                                 {"area", &Object::area},
                                                                 {"top", &Object::top},
                                                                 {"left", &Object::left},
                                                                 {"bottom", &Object::bottom},
                                                                 {"right", &Object::right},
                                                                 {"row", &Object::row},
                                                                 {"col", &Object::col},
                                                                 {"sum", &Object::sum, true},
                                                                 {"min", &Object::min, true},
                                                                 {"max", &Object::max, true},
                                                                 {"mean", &Object::mean, true}}};

/// The capacity of a table that will grow if it must. Few real batches have more objects.
inline std::size_t likely_objects(BatchSize size) { return 1024 + size.pixels() / 512; }

}  // namespace amasia

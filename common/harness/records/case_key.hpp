#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "amasia/error.hpp"
#include "core/devices/surfaces.hpp"

namespace amasia {

/// Which case a row is of. Rows with equal keys stand under one heading.
struct CaseKey {
  std::string algorithm;
  Size size{};  ///< of a frame
  std::size_t frames = 1;
  Packing layout = Packing::padded;
  std::string options{};  ///< those that were given, in words, such as "iterations 20, spiral"

  [[nodiscard]] BatchSize batch_size() const { return {frames, size}; }
  /// With no size: what the cases of a sweep have in common.
  [[nodiscard]] CaseKey series() const { return {algorithm, {}, frames, layout, options}; }
  /// Such as "srad 8x502x458, packed, iterations 20". For a series, "srad, 8 frames, packed, iterations 20".
  [[nodiscard]] std::string label() const;

  bool operator==(const CaseKey&) const = default;
  std::strong_ordering operator<=>(const CaseKey& other) const;
};

std::string name_of(Packing layout);
/// Throws InputError, with the choices, for an unknown name.
Packing parse_layout(std::string_view name);

}  // namespace amasia

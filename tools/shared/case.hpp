#pragma once

#include <filesystem>
#include <string>

#include "harness/algorithms/algorithm.hpp"
#include "harness/inputs/source.hpp"
#include "harness/records/record.hpp"

namespace amasia {

/// An algorithm with its options, input and size: what every backend and variant is given alike.
struct Case {
  const Algorithm* algorithm = nullptr;
  Arguments arguments{};
  Source source{};
  Size size{};

  [[nodiscard]] Problem problem() const { return algorithm->configure(arguments).at(size); }
  /// Such as "srad 502x458, iterations 20".
  [[nodiscard]] std::string label() const;
  /// A result with the fields that name this case filled in.
  [[nodiscard]] Result blank_result() const;
};

/// Throws InputError, with the choices, for an unknown name.
Variant parse_variant(std::string_view text);

// The suite and its children pass images as bare samples, which no file format's scaling can disturb.
void write_samples(const std::filesystem::path& path, const AnyImage& image);
AnyImage read_samples(const std::filesystem::path& path, Shape shape);

}  // namespace amasia

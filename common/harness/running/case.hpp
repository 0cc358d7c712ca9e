#pragma once

#include <string>
#include <vector>

#include "harness/algorithms/algorithm.hpp"
#include "harness/inputs/source.hpp"
#include "harness/records/result.hpp"

namespace amasia {

/// An algorithm with its options, input and shape: what every backend and variant is given alike.
struct Case {
  const Algorithm* algorithm = nullptr;
  Arguments arguments{};
  Source source{};
  Size size{};  ///< of a frame. It is empty for a file at its own size, until that is read
  std::size_t frames = 1;
  Packing layout = Packing::padded;
  bool takes_all_frames = false;  ///< of its file, which then sets `frames` as it is read

  [[nodiscard]] Problem problem() const { return algorithm->configure(arguments).at(size, frames); }
  [[nodiscard]] CaseKey key() const;
  /// A result with the fields that name this case filled in.
  [[nodiscard]] Result blank_result() const;
};

/// --batch and --layout, which every program takes.
std::vector<Option> batch_options();
/// Gives the case those of them that were typed. Throws InputError for a bad value.
void apply_batch_options(const Arguments& arguments, Case& task);

}  // namespace amasia

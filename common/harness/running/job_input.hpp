#pragma once

#include <string>

#include "harness/running/case.hpp"
#include "harness/running/progress.hpp"
#include "harness/running/timeline.hpp"

namespace amasia {

/// Where the output to verify against comes from.
enum class Reference : std::uint8_t { none, saved, computed };

/// The least host memory that a row fills beside its input: the device's or the pinned images, the output, and its
/// check.
std::size_t working_bytes(const Problem& problem, Reference reference);

/// Who hears what was converted in a file, and the advice on its levels. Either may be empty.
struct InputNotes {
  Say say_conversion{};
  Say say_advice{};
};

/// Reads or generates a case's frames, and fills in its size if that is the file's. A bad region, or too little memory
/// for the row, is refused before the pixels are decoded or made.
AnyImage make_input(Case& task, Reference reference, Timeline& timeline, const InputNotes& notes = {});

}  // namespace amasia

#pragma once

#include <string>
#include <vector>

#include "harness/running/case.hpp"
#include "harness/running/progress.hpp"
#include "harness/running/timeline.hpp"

namespace amasia {

/// Where the output to verify against comes from.
enum class Reference : std::uint8_t { none, saved, computed };

/// The least host memory that a row fills beside its input: the device's or the pinned images, the output, and its
/// check.
std::size_t working_bytes(const Problem& problem, Reference reference);

/// What a user's program adds to the reading of its input.
struct InputContext {
  Say say_conversion = [](const std::string&) {};
  /// Hears how many of a batch's frames were read, where --batch chose their number.
  Say say_frames = [](const std::string&) {};
  std::string output{};  ///< the image file that the result will go to, if any
};

/// Reads or generates a case's frames, and fills in their size and number if those are the file's. A bad region, an
/// output that cannot hold the frames, or too little memory for the row, is refused before the pixels are decoded or
/// made.
AnyImage make_input(Case& task, Reference reference, Timeline& timeline, const InputContext& context = {});

struct FileSummary {
  std::string conversion;
  std::string checksum;
};

/// Reads the one file that these cases have, as each of them will, and throws the InputError that any would meet.
/// The summary is of the reading with the most frames.
FileSummary check_file_of(const std::vector<Case>& cases);

}  // namespace amasia

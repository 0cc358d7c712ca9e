#pragma once

#include <optional>
#include <string>

#include "tools/shared/case.hpp"
#include "tools/shared/timing_options.hpp"

namespace amasia {

/// The command line of an ALGORITHM_BACKEND binary.
struct SingleOptions {
  Arguments arguments;
  Source source;
  std::optional<Size> size;
  std::string output = "image_out.pgm";
  std::string json;
  std::string variant = name_of(Variant::tuned);
  std::optional<int> device;
  std::optional<int> threads;
  Timing timing;
  bool once = false;
  bool verify = true;

  /// What only the suite asks of its children. These options are not for users, and may change.
  struct Suite {
    bool list_devices = false;
    bool wait = false;           ///< stop this process just before the timing, until the suite continues it
    std::string save_reference;  ///< compute nothing else, and write it here
    std::string reference;       ///< verify against this
    std::string samples;         ///< write the output here, in place of an image file
    std::optional<double> copy_bytes_per_second;
  } suite;
};

/// Returns nothing once it has printed the help or the version.
std::optional<SingleOptions> parse_single(int argc, const char* const* argv, const Algorithm& algorithm,
                                          const std::string& program);

}  // namespace amasia

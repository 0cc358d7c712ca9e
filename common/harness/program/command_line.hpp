// Values stay text, since CLI11's own conversions would read 010 as octal and accept "nan".

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amasia/error.hpp"
#include "harness/option.hpp"

namespace amasia {

/// What a program, or one of its subcommands, takes.
struct Command {
  std::string name;
  std::string summary{};
  std::vector<Option> options{};
  /// Arguments that stand alone. One with a separator takes all that are left.
  std::vector<Option> positional{};
  std::string footer{};
  std::vector<Command> subcommands{};  ///< of which one must be chosen
};

struct CommandLine {
  std::string subcommand;
  Arguments options;
  std::vector<std::string> positional;
};

/// Returns nothing once it has printed the help or the version. Throws InputError for a bad command line.
std::optional<CommandLine> parse_command_line(const Command& program, int argc, const char* const* argv);

}  // namespace amasia

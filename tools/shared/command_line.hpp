#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <limits>
#include <string>

#include "amasia/error.hpp"
#include "core/parse.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

/// Returns false once it has printed the help or the version. Throws InputError for a bad command line.
inline bool parse(CLI::App& app, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + " (see --help)");
  }
  return true;
}

/// An option whose text goes to `take`. CLI11's own conversions would read 010 as octal and accept "nan".
inline CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& placeholder,
                             const std::string& help, const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(name, take, help)->type_name(placeholder);
}

template <class Integer, class Target>
CLI::Option* add_integer(CLI::App& app, const std::string& name, Target& target, Integer least, Integer most,
                         const std::string& help) {
  return add_text(app, name, "N", help, [=, &target](const std::string& text) {
    target = static_cast<Integer>(
        parse_integer(name, text, static_cast<std::int64_t>(least), static_cast<std::int64_t>(most)));
  });
}

/// An option whose text, or "true" for a flag, goes into `arguments` as it was typed.
inline CLI::Option* add_described(CLI::App& app, const Option& option, Arguments& arguments) {
  const auto take = [&arguments, name = option.name](const std::string& text) { arguments[name] = text; };
  return option.placeholder.empty() ? app.add_flag_callback(
                                          "--" + option.name, [=] { take("true"); }, option.help)
                                    : add_text(app, "--" + option.name, option.placeholder, option.help, take);
}

inline CLI::Option* add_seed(CLI::App& app, std::uint64_t& seed) {
  return add_integer<std::uint64_t>(app, "--seed", seed, 0, std::numeric_limits<std::int64_t>::max(),
                                    "The seed of a generated image (1)");
}

inline CLI::Option* add_path(CLI::App& app, const std::string& name, const std::string& placeholder, std::string& path,
                             const std::string& help) {
  return add_text(app, name, placeholder, help, [=, &path](const std::string& text) {
    if (text.empty()) throw InputError(name + " needs a name that is not empty");
    path = text;
  });
}

}  // namespace amasia

#pragma once

#include <map>
#include <string>
#include <vector>

namespace amasia {

/// An option of a command line, as data.
struct Option {
  std::string name;
  std::string placeholder;  ///< empty for a flag. A FILE or a DIR must not be empty
  std::string help;
  char separator = 0;  ///< if set, the option may be repeated, and this joins its values
  bool is_required = false;
  std::vector<std::string> excludes{};  ///< options before it in the list
};

/// Options' values as they were typed, by name. A flag's value is "true".
using Arguments = std::map<std::string, std::string>;

/// The typed value of an option, or null if it was not given.
inline const std::string* given(const Arguments& arguments, const std::string& name) {
  const auto found = arguments.find(name);
  return found == arguments.end() ? nullptr : &found->second;
}

inline std::string given_or(const Arguments& arguments, const std::string& name, const std::string& otherwise = "") {
  return arguments.contains(name) ? arguments.at(name) : otherwise;
}

/// Those of the arguments that are in `options`.
inline Arguments only(const std::vector<Option>& options, const Arguments& arguments) {
  Arguments chosen;
  for (const Option& option : options) {
    if (const std::string* value = given(arguments, option.name)) chosen[option.name] = *value;
  }
  return chosen;
}

}  // namespace amasia

// Reads the fields of a JSON file, with errors that say where the fault is.

#pragma once

#include <fmt/format.h>

#include <limits>
#include <string>
#include <vector>

#include "harness/records/json.hpp"

namespace amasia {

/// Adds to the message of any error where in the file it is.
template <class Read>
auto inside(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", place, cause_of(error)));
  }
}

/// No number in our files is negative.
template <class T>
T as(const Json& json) {
  if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
    constexpr double kMost = std::is_integral_v<T> ? static_cast<double>(std::numeric_limits<T>::max()) / 2 : 1e100;
    if (json.get<double>() < 0 || json.get<double>() > kMost) throw InputError(json.dump() + " is out of range");
  }
  return json.get<T>();
}

template <class Read>
auto required(const Json& object, const std::string& name, Read read) {
  if (!object.contains(name)) throw InputError(fmt::format("'{}' is missing", name));
  return inside(name, [&] { return read(object[name]); });
}

/// Leaves `target` alone if the field is absent or null.
template <class T, class Read = T (*)(const Json&)>
void optional(const Json& object, const char* name, T& target, Read read = as<T>) {
  if (object.contains(name) && !object[name].is_null()) target = required(object, name, read);
}

template <class Read>
auto list_of(Read read) {
  return [read](const Json& json) {
    if (!json.is_array()) throw InputError("it must be a list");
    std::vector<decltype(read(json))> items;
    for (const Json& item : json) {
      items.push_back(inside(fmt::format("entry {}", items.size() + 1), [&] { return read(item); }));
    }
    return items;
  };
}

inline constexpr auto kText = as<std::string>;

}  // namespace amasia

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "amasia/error.hpp"

namespace amasia {

/// The item whose member `name` matches. Throws InputError, with the choices, if there is none.
template <class Item>
const Item& find_named(std::span<const Item> items, std::string_view name, std::string_view kind) {
  std::string choices;
  for (const Item& item : items) {
    if (item.name == name) return item;
    choices.append(choices.empty() ? "" : ", ").append(item.name);
  }
  throw InputError("there is no " + std::string(kind) + " '" + std::string(name) + "': choose from " + choices);
}

}  // namespace amasia

#include "harness/program/binary.hpp"

#include <algorithm>

namespace amasia {

Implementations Binary::implementations() const {
  Implementations own = backend.implementations();
  std::erase_if(own, [&](const Implementation& one) { return !algorithm.has(one.form); });
  return own;
}

std::vector<std::string> Binary::variants() const {
  std::vector<std::string> names;
  for (const Implementation& one : implementations()) {
    if (std::ranges::count(names, one.variant) == 0) names.push_back(one.variant);
  }
  return names;
}

}  // namespace amasia

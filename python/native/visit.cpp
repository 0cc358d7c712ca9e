#include "python/native/visit.hpp"

#include <list>
#include <utility>

namespace amasia::python {
namespace {

/// The GIL guards it. It is never destroyed, since the interpreter has gone by then.
auto& held_arrays() {
  static auto& held = *new std::list<std::pair<std::weak_ptr<void>, nanobind::object>>;
  return held;
}

}  // namespace

void Visit::hold(const nanobind::object& array) const {
  if (place_->key().is_captured) {
    held_arrays().emplace_back(place_->life_of_graph(), array);
  } else {
    release_arrays_of_ended_graphs();
  }
}

void release_arrays_of_ended_graphs() {
  held_arrays().remove_if([](const auto& held) { return held.first.expired(); });
}

}  // namespace amasia::python

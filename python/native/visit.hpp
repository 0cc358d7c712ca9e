#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <memory>

#include "python/native/places.hpp"

namespace amasia::python {

/// Python's `with` block in which a framework allocates and copies for a call, on that call's GPU and stream.
class Visit {
 public:
  Visit(int device, std::uintptr_t stream) : place_(on_cuda(device, stream)) {}

  /// If a graph is being captured, it will write to this array at each replay. So the array lives as long as the graph.
  void hold(const nanobind::object& array) const;
  void end() { place_.reset(); }

 private:
  std::unique_ptr<Place> place_;
};

void release_arrays_of_ended_graphs();

}  // namespace amasia::python

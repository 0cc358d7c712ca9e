#pragma once

#include <nanobind/nanobind.h>

#include <span>

#include "amasia/object.h"

namespace amasia::python {

/// A NumPy array of int64 or float64 for each column, by its name.
nanobind::dict columns_of(std::span<const Object> objects, bool has_intensities, int threads = 1);

}  // namespace amasia::python

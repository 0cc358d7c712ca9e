#pragma once

#include <memory>

namespace amasia {

namespace detail {
struct TuningFile;
}

/// The work shapes in a file from `amasia tune`. read_tuning(), in amasia/tuning_file.hpp, reads one.
using Tuning = std::shared_ptr<const detail::TuningFile>;

/// Which code an OpenCL device's plans run.
struct KernelOptions {
  Tuning tuning{};        ///< without one, the default work shapes
  bool portable = false;  ///< standard OpenCL C alone, with no vendor's instructions
};

}  // namespace amasia

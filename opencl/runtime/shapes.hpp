// The work shapes that each tuned kernel allows. Tuning files name them, so a release may add values but drop none.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/planning/work_shapes.hpp"

namespace amasia::opencl {

struct ShapeParameter {
  std::string name;
  std::vector<int> allowed;  ///< in rising order
};

// Parameters that many kernels have.

/// Work-items in a group. A device that cannot launch as many gets fewer.
inline ShapeParameter gpu_group(const char* name = "group") { return {name, {32, 64, 128, 256, 512}}; }
inline ShapeParameter cpu_group(const char* name = "group") { return {name, {1, 2, 4, 8, 16, 32, 64}}; }
/// Work-items that one compute unit runs at once. Strips are cut so that they fill the device.
inline ShapeParameter resident_items() { return {"items", {128, 256, 384, 512, 640, 768, 1024, 1536, 2048}}; }
/// The piece of a row that a CPU's work-item walks along.
inline ShapeParameter piece_cols() { return {"strip_cols", {512, 1024, 2048, 4096, 8192, 16384}}; }

/// One kernel's parameters, in its code for GPUs and in its code for CPUs. Any device can run either.
struct ShapeSpace {
  struct Constraint {
    std::string rule;
    bool (*holds)(const WorkShape&);
  };

  /// What runs without a tuning file. Those for GPUs were chosen on an H100, and those for CPUs on PoCL.
  struct Defaults {
    std::string on_gpu;
    std::string on_cpu;
  };

  std::string name;
  Defaults defaults;
  std::vector<ShapeParameter> for_gpu;
  std::vector<ShapeParameter> for_cpu;
  std::vector<Constraint> constraints{};

  /// Throws InputError, with the cause, unless the shape is allowed.
  void check(const WorkShape& shape) const;
  [[nodiscard]] std::vector<WorkShape> allowed() const;
  [[nodiscard]] WorkShape default_shape(bool is_for_cpu) const;
};

using ShapeSpaces = std::vector<ShapeSpace>;

/// OPERATION_shapes() of each tuned.cpp. The build writes this function: see cmake/Registry.cmake.
std::span<const ShapeSpace> shape_spaces();

/// Throws InputError, with the choices, if there is none.
const ShapeSpace& find_space(const std::string& kernel);

}  // namespace amasia::opencl

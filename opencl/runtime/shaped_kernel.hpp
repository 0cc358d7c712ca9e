#pragma once

#include <string>
#include <utility>

#include "core/planning/tiny_images.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/shapes.hpp"

namespace amasia::opencl {

/// A tuned kernel with the work shape that its device has for it, while a plan is made.
class ShapedKernel {
 public:
  ShapedKernel(Runtime& runtime, const ShapeKey& key)
      : runtime_(runtime), key_(key), shape_(runtime.choose_shape(key)) {}

  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  [[nodiscard]] bool is_for_cpu() const { return shape_.is_for_cpu; }
  [[nodiscard]] bool has_ptx() const { return runtime_.traits().has_ptx && !is_for_cpu(); }

  int operator[](const std::string& parameter) const { return shape_.values.at(parameter); }
  /// The parameter counts for one compute unit, and this for them all.
  [[nodiscard]] std::size_t on_device(const std::string& parameter) const {
    return static_cast<std::size_t>((*this)[parameter]) * runtime_.traits().compute_units;
  }

  /// See core/planning/tiny_images.hpp. The limit is for one compute unit.
  [[nodiscard]] bool finds_tiny(BatchSize size, std::size_t most_pixels) const {
    return !is_for_cpu() && is_tiny(size, most_pixels * runtime_.traits().compute_units);
  }

  /// For local memory that is given at the launch, which the compiler cannot see.
  void limit_group(std::size_t most) {
    for (int& group = shape_.values.at("group"); std::cmp_greater(group, most);) group /= 2;
  }

  // GROUP comes from the parameter `group`, and is 1 where the shape has none.
  Program compile(const Source& source, const std::string& group = "group");
  ByAlignment<Program> compile_by_alignment(const Source& source, const std::string& group = "group");

  /// The pipeline, with the key that a tuner needs.
  [[nodiscard]] Pipeline keyed(Pipeline pipeline) const;
  /// And with the code and the shape as its path.
  [[nodiscard]] Pipeline described(Pipeline pipeline) const;

 private:
  [[nodiscard]] Source shaped(Source source, const std::string& group) const;
  void note_group(const std::string& group, const Program& program);

  Runtime& runtime_;
  ShapeKey key_;
  WorkShape shape_;
};

}  // namespace amasia::opencl

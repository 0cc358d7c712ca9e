#pragma once

#include <any>
#include <functional>
#include <string>
#include <typeindex>
#include <vector>

#include "amasia/plan.hpp"

namespace amasia {

using detail::Operands;

/// One named part of a variant's work. Its function owns, by capture, the kernels and scratch memory that it needs.
struct Stage {
  std::string name;
  std::function<void(const Operands&)> run;
};

/// A variant, ready to run: its stages in order. It holds no timer, so it cannot choose what is counted.
using Pipeline = std::vector<Stage>;

/// An entry in a backend's list of the operations that it implements.
struct Implementation {
  std::type_index operation;
  Variant variant;
  std::function<Pipeline(detail::Runtime&, const std::any& operation, Size input)> build;
};

template <class BackendRuntime, class Operation>
Implementation implement(Variant variant, Pipeline (*build)(BackendRuntime&, const Operation&, Size)) {
  return {typeid(Operation), variant, [build](detail::Runtime& runtime, const std::any& operation, Size input) {
            return build(static_cast<BackendRuntime&>(runtime), std::any_cast<const Operation&>(operation), input);
          }};
}

/// What stands behind a Plan of any operation.
class detail::AnyPlan {
 public:
  AnyPlan(const Device& device, const std::any& operation, Size input, Size output, Variant variant);

  void run(const Operands& operands);

  /// Throws InputError unless the images suit this plan.
  void check(const Operands& operands) const;
  [[nodiscard]] const Pipeline& stages() const { return stages_; }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }

 private:
  Device device_;
  Size input_;
  Size output_;
  Pipeline stages_;
  std::size_t scratch_bytes_ = 0;
};

inline std::string name_of(Variant variant) { return variant == Variant::plain ? "plain" : "tuned"; }

}  // namespace amasia

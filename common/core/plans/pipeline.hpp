#pragma once

#include <any>
#include <functional>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

#include "amasia/plan.hpp"

namespace amasia {

using detail::Operands;

/// One named part of a variant's work. Its function owns, by capture, the kernels and scratch memory that it needs.
struct Stage {
  std::string name;
  std::function<void(const Operands&)> run;
  bool reads_output = false;  ///< as well as writing it
  std::string path{};         ///< which code it runs, where the variant has a choice
};

/// A variant, ready to run: its stages in order. It holds no timer, so it cannot choose what is counted.
using Pipeline = std::vector<Stage>;

inline Pipeline with_path(Pipeline pipeline, std::string path) {
  pipeline.front().path = std::move(path);
  return pipeline;
}

/// One variant of one operation on one backend.
struct Implementation {
  std::type_index operation;
  std::function<Pipeline(detail::Runtime&, const std::any& operation, BatchSize input)> build;
  std::string variant{};
};
using Implementations = std::vector<Implementation>;

template <class BackendRuntime, class Operation>
Implementation implementation_of(Pipeline (*build)(BackendRuntime&, const Operation&, BatchSize)) {
  return {typeid(Operation), [build](detail::Runtime& runtime, const std::any& operation, BatchSize input) {
            return build(static_cast<BackendRuntime&>(runtime), std::any_cast<const Operation&>(operation), input);
          }};
}

/// What the file ALGORITHM/VARIANT returns from VARIANT_ALGORITHM(): a function that makes a Pipeline for each of its
/// operations.
template <class... Builders>
Implementations implement(Builders... builders) {
  return {implementation_of(builders)...};
}

/// The names of an operation's variants, in order.
std::vector<std::string> variants_of(const Implementations& all, std::type_index operation);
/// Throws InputError, with the choices, if there is none.
const Implementation& find_implementation(const Implementations& all, std::type_index operation,
                                          std::string_view variant);

/// What stands behind a Plan of any operation.
class detail::AnyPlan {
 public:
  AnyPlan(const Device& device, const std::any& operation, BatchSize input, Size output, std::string_view variant);

  void run(const Operands& operands);

  /// Throws InputError unless the images suit this plan.
  void check(const Operands& operands) const;
  [[nodiscard]] const Pipeline& stages() const { return stages_; }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }
  /// Which code runs, for a result's record.
  [[nodiscard]] std::string kernel_path() const;

 private:
  Device device_;
  BatchSize input_;
  BatchSize output_;
  Pipeline stages_;
  std::size_t scratch_bytes_ = 0;
};

inline std::string name_of(Variant variant) { return variant == Variant::plain ? "plain" : "tuned"; }

}  // namespace amasia

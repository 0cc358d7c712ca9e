#pragma once

#include <any>

#include "amasia/plan.hpp"
#include "core/operations/signature.hpp"

namespace amasia {

/// An operation of any type, with its parameters and its type of samples.
class AnyOperation {
 public:
  AnyOperation() = default;
  /// With the default parameters.
  AnyOperation(const Signature& signature, const Form& form)
      : signature_(&signature), form_(&form), value_(form.defaults) {}
  /// Throws InputError if the operation does not take those samples.
  AnyOperation(const Signature& signature, std::any operation, SampleType sample)
      : signature_(&signature), form_(&signature.form_for({operation.type(), sample})), value_(std::move(operation)) {}
  template <class Operation, class T = typename Operation::Input>
  AnyOperation(const Operation& operation, SampleType sample = SampleType::of<T>())
      : AnyOperation(detail::signature_for(operation), operation, sample) {}

  [[nodiscard]] const Signature& signature() const { return *signature_; }
  [[nodiscard]] const Form& form() const { return *form_; }
  [[nodiscard]] const std::any& value() const { return value_; }

  /// Its parameters can be set through this.
  Description describe() { return form_->describe(value_); }
  /// Its parameters' values, for a frame of that size.
  [[nodiscard]] Facts facts(Size frame) const;

  /// Throws InputError for a parameter that is wrong at every size.
  void check() const;
  /// Of each output, for one frame. A table's is empty. Throws InputError for a size or a parameter that is out of
  /// range.
  [[nodiscard]] std::vector<Size> output_sizes(Size input) const;
  /// The same for a batch whose columns count samples. An output that is no image has a frame for each channel.
  [[nodiscard]] std::vector<BatchSize> output_sizes(BatchSize input, Channels channels) const;

 private:
  const Signature* signature_ = nullptr;
  const Form* form_ = nullptr;
  std::any value_;
};

}  // namespace amasia

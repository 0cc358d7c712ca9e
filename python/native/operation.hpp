#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/operations/any_operation.hpp"
#include "python/native/frames.hpp"

namespace amasia::python {

/// One of the library's operations with its parameters, for each sample type that it takes.
class Operation {
 public:
  /// Equal for operations that can share a plan.
  struct Key {
    std::string_view name;
    std::vector<double> numbers{};

    friend bool operator==(const Key&, const Key&) = default;
  };

  struct Choice {
    std::string input;
    std::string output;
    std::string values;  ///< of the optional output that has one for each frame, or ""
    AnyOperation operation;
  };

  /// The arguments are those of arguments_of(), in order.
  Operation(std::string_view name, const nb::tuple& arguments);

  [[nodiscard]] const Key& key() const { return key_; }
  [[nodiscard]] const Signature& signature() const { return choices_.front().operation.signature(); }
  [[nodiscard]] bool gives_one_row() const { return first_form().outputs.front().kind == Port::Kind::row; }
  [[nodiscard]] bool joins_channels() const { return first_form().inputs.front().meaning == Port::Meaning::colours; }
  /// Of a plan for an array with so many interleaved channels.
  [[nodiscard]] Channels channels_for(int channels) const { return {joins_channels() ? 1 : channels}; }
  /// One in so many rows and columns is kept.
  [[nodiscard]] int step() const { return step_; }
  /// Throws a TypeError, with advice, for a sample type that it does not take.
  [[nodiscard]] const Choice& choice_for(std::string_view dtype) const;
  /// The same for a call with several arrays. The last one's type chooses.
  [[nodiscard]] const Choice& choice_for(std::span<const Frames* const> inputs) const;
  /// Throws InputError for a shape or a parameter that is out of range.
  [[nodiscard]] Shape output_shape(const Choice& choice, Shape input) const;

 private:
  [[nodiscard]] const Form& first_form() const { return choices_.front().operation.form(); }
  void add(const Signature& signature, const Form& form, const nb::tuple& arguments, std::size_t first);

  Key key_;
  std::vector<Choice> choices_;
  std::vector<Choice> aliases_;
  int step_ = 1;
};

/// Of an operation that gives a table.
inline bool has_intensities(const AnyOperation& operation) {
  return operation.form().inputs.back().meaning == Port::Meaning::levels;
}

}  // namespace amasia::python

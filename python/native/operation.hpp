#pragma once

#include <algorithm>
#include <any>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/image.hpp"
#include "python/native/frames.hpp"

namespace amasia::python {

/// One of the library's operations with its parameters, for each sample type that it takes.
class Operation {
 public:
  /// Equal for operations that can share a plan.
  struct Key {
    std::string_view name;
    std::array<double, 7> numbers{};

    friend bool operator==(const Key&, const Key&) = default;
  };

  struct Form {
    std::string_view input;
    std::string_view output;
    std::any operation;
    Size (*output_size)(const std::any&, Size);
  };

  template <class... Typed>
  explicit Operation(const Key& key, const Typed&... typed) : key_(key), forms_{form_of(typed)...} {}

  [[nodiscard]] const Key& key() const { return key_; }
  [[nodiscard]] bool gives_one_row() const { return key_.name == "histogram"; }
  /// One in so many rows and columns is kept.
  [[nodiscard]] int step() const {
    return key_.name == "downsample" ? std::max(1, static_cast<int>(key_.numbers[0])) : 1;
  }
  /// Throws a TypeError, with advice, for a sample type that it does not take.
  [[nodiscard]] const Form& form_for(std::string_view dtype) const;
  /// Throws InputError for a shape or a parameter that is out of range.
  [[nodiscard]] Shape output_shape(const Form& form, Shape input) const;

 private:
  static constexpr std::string_view dtype_of(std::uint8_t /*sample*/) { return "uint8"; }
  static constexpr std::string_view dtype_of(std::uint16_t /*sample*/) { return "uint16"; }
  static constexpr std::string_view dtype_of(std::uint32_t /*sample*/) { return "uint32"; }
  static constexpr std::string_view dtype_of(float /*sample*/) { return "float32"; }

  template <class Typed>
  static Form form_of(const Typed& typed) {
    return {
        dtype_of(typename Typed::Input{}), dtype_of(typename Typed::Output{}), typed,
        [](const std::any& operation, Size size) { return std::any_cast<const Typed&>(operation).output_size(size); }};
  }

  Key key_;
  std::vector<Form> forms_;
};

/// Adds a function that makes each operation.
void bind_operations(nb::module_& module);

}  // namespace amasia::python

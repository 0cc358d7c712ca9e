#pragma once

#include <any>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/facts.hpp"
#include "harness/any_image.hpp"

namespace amasia {

/// An algorithm with checked parameters at one size: all that the harness needs to run, verify and rate it.
struct Problem {
  std::any operation;
  Shape input;
  Shape output;
  std::function<AnyImage(const AnyImage&)> reference;
  Facts parameters{};
  double least_bytes = 0;                   ///< what any implementation must move to and from memory
  double tolerance = 0;                     ///< in grey levels
  std::size_t reference_scratch_bytes = 0;  ///< the host memory that the reference needs beside its two images
  /// Stages that prepare or convert, and are left out of the compute time.
  std::vector<std::string> uncounted_stages{};
  /// Throws InputError for pixels on which the algorithm is not defined.
  std::function<void(const AnyImage&)> check_input = [](const AnyImage&) {};
};

/// An algorithm with checked parameters, before its input's size is known.
struct Setting {
  bool float_input = false;
  std::function<Problem(Size)> at;
};

struct Option {
  std::string name;
  std::string placeholder;  ///< empty for a flag
  std::string help;
};

/// Options' values as they were typed, by name. A flag's value is "true".
using Arguments = std::map<std::string, std::string>;

/// The one description of an algorithm, which drives the binaries, the suite, the benchmarks and the tests.
struct Algorithm {
  std::string name;
  std::string summary;
  std::vector<Option> options{};
  std::vector<std::string> positional{};  ///< options that may also stand before ROWS COLS
  std::string default_pattern = "scene";
  Size default_size{2048, 2048};
  /// Throws InputError, with the range, for a bad value.
  Setting (*configure)(const Arguments&) = nullptr;
};

/// describe_NAME() of each name in AMASIA_ALGORITHMS. The build writes this function.
std::span<const Algorithm> algorithms();
/// Throws InputError, with the choices, for an unknown name.
const Algorithm& find_algorithm(std::string_view name);

/// Fills in what follows from an operation's type. `reference(operation, input)` is its definition.
template <class Operation, class Reference>
Problem pose(const Operation& operation, Size size, Reference reference) {
  using Input = typename Operation::Input;
  return {.operation = operation,
          .input = {size, std::is_same_v<Input, float>},
          .output = {operation.output_size(size), std::is_same_v<typename Operation::Output, float>},
          .reference = [=](const AnyImage& input) -> AnyImage {
            return reference(operation, std::get<Image<Input>>(input).view());
          }};
}

/// Throws InputError for a parameter that is out of range at every size.
template <class Operation>
void check_parameters(const Operation& operation) {
  static_cast<void>(operation.output_size({1, 1}));
}

/// Tolerances are absolute, so float32 can meet them only on levels near 0 to 255. Throws InputError for others.
void check_float_levels(std::string_view algorithm, const AnyImage& input);

/// The typed value of an option, or null if it was not given.
inline const std::string* given(const Arguments& arguments, const std::string& name) {
  const auto found = arguments.find(name);
  return found == arguments.end() ? nullptr : &found->second;
}

}  // namespace amasia

#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

#include "amasia/error.hpp"
#include "harness/algorithms/problem.hpp"
#include "harness/option.hpp"

namespace amasia {

/// An algorithm with checked parameters, before its input's size is known.
struct Setting {
  SampleType input_type = SampleType::u8;
  std::function<Problem(Size)> for_one_frame;

  [[nodiscard]] Problem at(Size size, std::size_t frames = 1) const { return for_frames(for_one_frame(size), frames); }
};

/// The one description of an algorithm, which drives the binaries, the suite, the benchmarks and the tests.
struct Algorithm {
  std::string name;
  std::string summary;
  std::string bound;                        ///< what limits the speed of its tuned variants
  std::vector<std::type_index> operations;  ///< one for each sample type that it takes
  std::vector<Option> options{};
  std::vector<std::string> positional{};  ///< options that may also stand before ROWS COLS
  std::string default_pattern = "scene";
  Size default_size{2048, 2048};
  /// Throws InputError, with the range, for a bad value.
  Setting (*configure)(const Arguments&) = nullptr;

  [[nodiscard]] bool gives_labels() const { return configure({}).at(default_size).output.type == SampleType::u32; }
};

/// describe_NAME() of each name in AMASIA_ALGORITHMS. The build writes this function.
std::span<const Algorithm> algorithms();
// These throw InputError, with the choices, if there is none.
const Algorithm& find_algorithm(std::string_view name);
const Algorithm& algorithm_with(std::type_index operation);

/// Throws InputError for a parameter that is out of range at every size.
template <class Operation>
void check_parameters(const Operation& operation) {
  static_cast<void>(operation.output_size({1, 1}));
}

/// --type, for an algorithm that takes bytes or floats.
Option type_option();
/// Throws InputError for an unknown type.
bool wants_floats(const Arguments& arguments);

/// Tolerances are absolute, so float32 can meet them only on levels near 0 to 255. Throws InputError for others.
void check_float_levels(std::string_view algorithm, const AnyImage& input);

}  // namespace amasia

#pragma once

#include <any>
#include <functional>
#include <span>
#include <string>
#include <string_view>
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

/// The Problem of one frame, for one form of an operation.
struct Poser {
  FormKey form;
  std::function<Problem(const std::any& operation, Size)> pose;
};

template <class Input, class Operation>
Poser poser(Problem (*pose)(const Operation&, Size)) {
  return {FormKey::of<Operation, Input>(), [pose](const std::any& operation, Size size) {
            return pose(std::any_cast<const Operation&>(operation), size);
          }};
}

/// What a benchmark adds to an operation's signature. It drives the binaries, the suite, the benchmarks and the tests.
struct Algorithm {
  std::vector<Poser> posers;              ///< one for each sample type, and the default first
  std::vector<std::string> positional{};  ///< options that may also stand before ROWS COLS
  std::string default_pattern = "scene";
  Size default_size{2048, 2048};
  // with_signature() fills these in.
  const Signature* signature = nullptr;
  std::string name{};
  std::vector<Option> options{};

  /// Throws InputError, with the range, for a bad value.
  [[nodiscard]] Setting configure(const Arguments& arguments) const;
  [[nodiscard]] bool has(const FormKey& form) const;
  [[nodiscard]] bool takes(SampleType type) const;
  /// The one that is verified and saved.
  [[nodiscard]] const Port& output() const { return signature->forms.front().outputs.front(); }
  [[nodiscard]] bool is_chain() const { return signature->forms.front().add_steps != nullptr; }
};

Algorithm with_signature(Algorithm algorithm);

/// describe_NAME() of each name in AMASIA_ALGORITHMS. The build writes this function.
std::span<const Algorithm> algorithms();
// These throw InputError, with the choices, if there is none.
const Algorithm& find_algorithm(std::string_view name);
const Algorithm& algorithm_with(const FormKey& form);
/// Of one frame.
Problem problem_for(const AnyOperation& operation, Size size);

/// For a tolerance that does not scale, which float32 can meet only on levels near 0 to 255. Throws InputError for
/// others.
void check_float_levels(const AnyImage& input);

}  // namespace amasia

#pragma once

#include <typeindex>

#include "amasia/samples.hpp"

namespace amasia {

/// An operation's C++ type with a type of input samples. Kernels and references are written for one.
struct FormKey {
  std::type_index operation;
  SampleType sample;

  template <class Operation, class T = typename Operation::Input>
  static FormKey of() {
    return {typeid(Operation), SampleType::of<T>()};
  }

  friend bool operator==(const FormKey&, const FormKey&) = default;
};

}  // namespace amasia

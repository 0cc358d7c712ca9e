// What an operation takes and gives. Its `Ports<T>` lists them for the sample type T, in the order of Plan::run().

#pragma once

#include <cstdint>

#include "amasia/samples.hpp"

namespace amasia {

struct Port {
  enum class Kind : std::uint8_t {
    image,  ///< for each frame
    row,    ///< of a fixed length, for each frame
    value,  ///< one sample for each frame
    table,  ///< rows for the whole batch, with a capacity and a count
  };
  enum class Meaning : std::uint8_t {
    levels,
    mask,     ///< levels that only pass a threshold or not, so that the bytes of `bool` will do
    colours,  ///< interleaved channels, which the operation takes together
    labels,
    counts,
  };

  bool is_output;
  Kind kind;
  Meaning meaning;
  SampleType type;
  bool is_optional = false;  ///< a last output, which a run may leave out
};

namespace ports {

template <class T, bool kIsOutput, Port::Kind kKind, Port::Meaning kMeaning, bool kIsOptional = false>
struct Of {
  using Sample = T;
  static constexpr Port kPort{kIsOutput, kKind, kMeaning, SampleType::of<T>(), kIsOptional};
};

template <class T, Port::Meaning kMeaning = Port::Meaning::levels>
using In = Of<T, false, Port::Kind::image, kMeaning>;
template <class T, Port::Meaning kMeaning = Port::Meaning::levels>
using Out = Of<T, true, Port::Kind::image, kMeaning>;
template <class T, Port::Meaning kMeaning = Port::Meaning::counts>
using RowOut = Of<T, true, Port::Kind::row, kMeaning>;
template <class T, Port::Meaning kMeaning = Port::Meaning::levels>
using ValueOut = Of<T, true, Port::Kind::value, kMeaning>;
template <class Row>
using TableOut = Of<Row, true, Port::Kind::table, Port::Meaning::counts>;
template <class Tag, bool kIsOptional = true>
using Optional = Of<typename Tag::Sample, Tag::kPort.is_output, Tag::kPort.kind, Tag::kPort.meaning, kIsOptional>;

/// The inputs come first.
template <class... Each>
struct List {};

template <class From, class To = From>
using ImageToImage = List<In<From>, Out<To>>;

template <class First, class... Rest>
auto first_output(List<First, Rest...> /*ports*/) {
  if constexpr (First::kPort.is_output) {
    return typename First::Sample{};
  } else {
    return first_output(List<Rest...>{});
  }
}

}  // namespace ports

/// The samples of an operation's first output, for an input of T.
template <class Operation, class T = typename Operation::Input>
using OutputOf = decltype(ports::first_output(typename Operation::template Ports<T>{}));

}  // namespace amasia

// Operations joined port to port. A Plan runs them as one, and keeps what passes between them on the device:
//
//   const auto frames = chain_input<std::uint16_t>();
//   const auto objects = frames.then(Median{3}).then(Otsu{}).then(Label{}).then(Measure{}, frames);
//   Plan plan(device, size, Chain(frames, objects));

#pragma once

#include "amasia/chain_detail.hpp"

namespace amasia {

/// What a chain takes, or what one of its steps gives. It may feed any number of later steps.
template <class Tag, class... Further>
class Flow {
 public:
  explicit Flow(detail::ChainPorts ports) : ports_(std::move(ports)) {}

  /// An operation on this and on its other inputs. Throws InputError for a type or a parameter that it does not take.
  template <class Operation, class... Others>
  [[nodiscard]] auto then(const Operation& operation, const Others&... others) const {
    return then(operation, Channels{}, others...);
  }
  /// The same on each of some interleaved channels.
  template <class Operation, class... Others>
  [[nodiscard]] auto then(const Operation& operation, Channels channels, const Others&... others) const {
    using T = detail::LastOf<Sample, typename Others::Sample...>;
    return detail::of_outputs<amasia::Flow>(
        typename Operation::template Ports<T>{},
        detail::add_step(detail::signature_for(operation), operation, SampleType::of<T>(), {port(), others.port()...},
                         channels));
  }

  /// The step's next output, such as Otsu's levels.
  [[nodiscard]] auto second() const { return Flow<Further...>({ports_.begin() + 1, ports_.end()}); }

  using Sample = typename Tag::Sample;
  using AsPort = ports::Optional<Tag, false>;
  [[nodiscard]] const detail::ChainPort& port() const { return ports_.at(0); }

 private:
  detail::ChainPorts ports_;
};

template <class T>
Flow<ports::In<T>> chain_input() {
  return Flow<ports::In<T>>({detail::add_input(SampleType::of<T>())});
}

/// An operation, with the ports that it is given: its inputs, which have one size, and then its outputs.
template <class First, class... Rest>
class Chain {
 public:
  using Input = typename First::Sample;
  template <class>
  using Ports = ports::List<typename First::AsPort, typename Rest::AsPort...>;

  /// Throws InputError if an output needs an input that is not listed.
  explicit Chain(const First& first, const Rest&... rest)
      : signature_(detail::chain_signature(typeid(Chain), {first.port(), rest.port()...})) {}

  [[nodiscard]] const Signature& signature() const {
    return signature_ ? *signature_ : throw InputError("the chain has been moved from");
  }

 private:
  std::shared_ptr<const Signature> signature_;
};

}  // namespace amasia

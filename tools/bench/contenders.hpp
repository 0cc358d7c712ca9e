#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/runtime.hpp"
#include "harness/algorithms/algorithm.hpp"

namespace amasia {

/// A peer's stage of this name is off the clock. It only brings the peer's result into a form that can be compared.
inline constexpr const char* kUncountedConversion = "convert";

/// One of our variants or a peer, on a device.
struct Contender {
  std::string name;
  bool is_peer;
  Device device;
  Implementation implementation;
};

/// Our variants and the peers that were built, on each backend's default device. Says on stderr what has no device.
std::vector<Contender> find_contenders(std::optional<int> threads);

std::vector<Contender> npp_peers(const Device& cuda);
/// `device` is of OpenMP or of OpenCL.
std::vector<Contender> opencv_peers(const Device& device);

template <class BackendRuntime, class Operation>
Contender peer(const std::string& name, const Device& device,
               Pipeline (*build)(BackendRuntime&, const Operation&, Size)) {
  return {name, true, device, implementation_of(build)};
}

}  // namespace amasia

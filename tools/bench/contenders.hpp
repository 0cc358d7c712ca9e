#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "build_info.hpp"
#include "core/devices/backend.hpp"

namespace amasia {

/// A peer's stage of this name is off the clock. It only brings the peer's result into a form that can be compared.
inline constexpr const char* kUncountedConversion = "convert";

/// One of our variants or a peer, on a device.
struct Contender {
  std::string name;
  bool is_peer;
  Device device;
  Implementation implementation;
  Backend backend{};
  std::string library = "Amasia";
  std::string version{build::kVersion};
};

/// Our variants and the peers that were built, on each backend's default device. Says on stderr what has no device.
std::vector<Contender> find_contenders(std::optional<int> threads);

/// The build writes this function.
std::vector<Backend> linked_backends();

// These give none for a device that the library cannot use.
std::vector<Contender> npp_peers(const Device& device);
std::vector<Contender> opencv_peers(const Device& device);

template <class Builder>
Contender peer(const std::string& name, const Device& device, Builder build) {
  return {name, true, device, implementation_of(build)};
}

inline std::vector<Contender> of_library(const std::string& library, const std::string& version,
                                         std::vector<Contender> routes) {
  for (Contender& route : routes) route.library = library, route.version = version;
  return routes;
}

/// A stage for a library that takes one image at a time. It calls `run(input, output, frame)` for each frame.
template <class Run>
Stage frame_by_frame(const std::string& name, const Run& run) {
  return {name, [run](const Operands& images) {
            for (std::size_t i = 0; i < images.input().frames; ++i) {
              run(detail::select_frames(images.input(), i, 1), detail::select_frames(images.output(), i, 1), i);
            }
          }};
}

}  // namespace amasia

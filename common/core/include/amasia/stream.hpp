// An operation or a chain on any number of frames in host memory. They pass through the device in pieces, and each is
// computed while those before and after it travel:
//
//   Stream stream(device, frames.size().frame, Sobel{});
//   stream.run(frames, edges);

#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "amasia/object.h"
#include "amasia/plan.hpp"

namespace amasia {

struct StreamOptions {
  Channels channels{};
  std::size_t most_frames = SIZE_MAX;  ///< in a piece. Below that, the stream chooses
  int threads = 0;                     ///< that copy to and from memory that is not pinned; 0 for OpenMP's default
};

namespace detail {
class AnyStream;

/// Frames, or else a table.
struct HostPort {
  Surface frames{};
  std::vector<Object>* table = nullptr;
};

template <class Tag, class Given>
HostPort host_port(Given& given) {
  using T = std::conditional_t<Tag::kPort.is_output, typename Tag::Sample, const typename Tag::Sample>;
  if constexpr (Tag::kPort.kind == Port::Kind::table) {
    return {.table = &given};
  } else {
    using View = std::conditional_t<std::is_convertible_v<Given&, BatchView<T>>, BatchView<T>, ImageView<T>>;
    return {host_surface(static_cast<View>(given))};
  }
}

std::shared_ptr<AnyStream> make_stream(const Device& device, const Signature& signature, const std::any& operation,
                                       SampleType type, Size frame, Variant variant, const StreamOptions& options);
void push(AnyStream& stream, std::span<const HostPort> ports);
std::size_t collect(AnyStream& stream);
void finish(AnyStream& stream);
Size output_size(const AnyStream& stream);
}  // namespace detail

/// Its memory does not depend on the number of frames. An error names the frames that met it, and ends all the work
/// that is under way, as the destructor does. Using one that has been moved from throws InputError.
template <class Operation, class T = typename Operation::Input, class Ports = typename Operation::template Ports<T>>
class Stream;

template <class Operation, class T, class... Tags>
class Stream<Operation, T, ports::List<Tags...>> {
 public:
  /// Throws what a Plan would, and OutOfDeviceMemory, with the amount, if a frame cannot fit.
  Stream(const Device& device, Size frame, const Operation& operation = {}, Variant variant = Variant::tuned,
         const StreamOptions& options = {})
      : stream_(detail::make_stream(device, detail::signature_for(operation), operation, SampleType::of<T>(), frame,
                                    variant, options)) {}

  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  Stream(Stream&&) noexcept = default;
  Stream& operator=(Stream&&) noexcept = default;
  ~Stream() = default;

  /// Of one frame of the first output.
  [[nodiscard]] Size output_size() const { return detail::output_size(stream()); }

  /// push() and finish().
  template <class... Hosts>
  void run(Hosts&&... hosts) {
    push(hosts...);
    finish();
  }

  /// Takes the inputs and then the outputs, as Plan::run() does. Each is a batch, an image or a view of one, and a
  /// table is a std::vector<Object>, to which rows are added. The inputs are free again on return. The outputs must
  /// stay until collect() has counted their frames, or finish() has returned. They have the bits of one Plan::run() on
  /// these frames.
  template <class... Hosts>
    requires(sizeof...(Hosts) == sizeof...(Tags) ||
             (sizeof...(Hosts) + 1 == sizeof...(Tags) && (Tags::kPort.is_optional || ...)))
  void push(Hosts&&... hosts) {
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      detail::push(stream(),
                   std::array{detail::host_port<std::tuple_element_t<kIndex, std::tuple<Tags...>>>(hosts)...});
    }(std::index_sequence_for<Hosts...>{});
  }

  /// Delivers the results that are ready, in order, and does not wait. Returns how many frames have theirs by now.
  std::size_t collect() { return detail::collect(stream()); }
  /// Waits for all the results. The next frame is then number 0 again.
  void finish() { detail::finish(stream()); }

 private:
  [[nodiscard]] detail::AnyStream& stream() const {
    return stream_ ? *stream_ : throw InputError("the stream has been moved from");
  }

  std::shared_ptr<detail::AnyStream> stream_;
};

template <class Operation, class... Options>
Stream(const Device&, Size, const Operation&, Options...) -> Stream<Operation>;
template <class Operation>
Stream(const Device&, Size, const Operation&, Variant, const StreamOptions&) -> Stream<Operation>;

}  // namespace amasia

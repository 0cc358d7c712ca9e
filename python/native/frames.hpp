#pragma once

#include <nanobind/ndarray.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "amasia/device.hpp"
#include "core/operations/colour.hpp"

namespace amasia::python {

namespace nb = nanobind;

using Shape = std::vector<std::size_t>;

/// An array of any framework, seen as frames: its last two axes are rows and columns, and the others count frames.
class Frames {
 public:
  /// A frame has the last `frame_axes`: 2, or 1 if it is one row as a histogram is, or 3 with interleaved channels.
  /// Throws InputError unless the array is on the host or on a CUDA device. Managed memory is on both, and
  /// `is_for_host` says where the work belongs.
  Frames(nb::ndarray<nb::ro> array, std::size_t frame_axes, bool is_for_host);

  /// NumPy's name of the sample type.
  [[nodiscard]] std::string dtype() const;
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] int channels() const {
    return frame_axes_ == 3 ? static_cast<int>(array_.shape(array_.ndim() - 1)) : 1;
  }
  [[nodiscard]] bool may_be_colour() const {
    return array_.ndim() >= 3 && array_.shape(array_.ndim() - 1) <= kMostChannels;
  }
  /// Nothing for the host.
  [[nodiscard]] std::optional<int> cuda_device() const;
  [[nodiscard]] bool is_empty() const { return array_.size() == 0; }

  /// Kernels can read it where it is.
  [[nodiscard]] bool is_readable_in_place() const { return surface_.has_value(); }
  [[nodiscard]] bool is_writable_in_place() const;
  /// Throws InputError unless kernels can read it where it is. Its type is only a number of bytes.
  [[nodiscard]] const detail::Surface& surface() const;

  /// Throws InputError unless a result that is made from `input` can go here.
  void check_as_output_of(const Frames& input) const;

 private:
  [[nodiscard]] std::int64_t byte_stride(std::size_t axis) const;
  [[nodiscard]] std::optional<detail::Surface> find_surface() const;
  [[nodiscard]] bool may_overlap(const Frames& other) const;

  nb::ndarray<nb::ro> array_;
  std::size_t frame_axes_;
  bool is_for_host_;
  std::optional<detail::Surface> surface_;
};

}  // namespace amasia::python

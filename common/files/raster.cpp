#include "files/raster.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"
#include "core/text/format.hpp"

namespace amasia {

void refuse_promised_pixels() {
  throw InputError("the file is truncated: its header promises more pixels than it can hold");
}

void refuse_sample(const Raster& raster, std::size_t index, std::string_view fault) {
  const std::size_t pixel = index / raster.channels;
  throw InputError(
      fmt::format("the sample at row {}, column {} {}", pixel / raster.size.cols, pixel % raster.size.cols, fault));
}

void check_same_size(Size next, Size first, const ReadRequest& request) {
  if (next == first) return;
  request.refuse_further_frames(fmt::format("it is {} and the first is {}, but a batch's frames have one size",
                                            format_size(next), format_size(first)));
}

void naming_image(std::string_view noun, std::size_t number, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}: {}", noun, number, error.what()));
  }
}

}  // namespace amasia

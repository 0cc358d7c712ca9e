#include "core/operations/colour.hpp"

#include <fmt/format.h>

#include "core/operations/signature.hpp"

namespace amasia {

Size pixels_of(Size samples, int channels) {
  if (channels < 1 || channels > kMostChannels)
    throw InputError(fmt::format("channels must be from 1 to {}, not {}", kMostChannels, channels));
  const auto count = static_cast<std::size_t>(channels);
  if (samples.cols % count != 0) {
    throw InputError(fmt::format("a row of {} samples cannot have {} channels: its columns count samples, not pixels",
                                 samples.cols, channels));
  }
  return {samples.rows, samples.cols / count};
}

Signatures declare_colour() {
  const auto describe = [](Grey& grey) {
    return Description{.parameters = {{"channels", &grey.channels, {1, kMostChannels}, "The samples in a pixel"}},
                       .joined_channels = grey.channels};
  };
  return {{"grey", "The brightness of colours", forms_for_all_levels<Grey>(describe)}};
}

}  // namespace amasia

// A libFuzzer target for the Netpbm and PFM parser. docs/developing.md says how to run it.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "amasia/error.hpp"
#include "files/decoding.hpp"
#include "files/levels.hpp"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view file(reinterpret_cast<const char*>(data), size);
  if (file.starts_with("\x89PNG") || file.starts_with("\xFF\xD8") || file.starts_with("II") || file.starts_with("MM"))
    return -1;
  const std::optional<amasia::Size> bare = amasia::size_of_bare_pgm(file.substr(0, 24), size);
  try {
    const amasia::ReadRequest request{.options = {.first_only = size % 2 == 1}, .most_frames = 3};
    const std::vector<amasia::Raster> rasters = amasia::decode(file, request, sizeof(float));
    require(rasters.size() <= request.wanted_frames());
    amasia::Batch<float> image(rasters.front().size);
    amasia::convert_to_levels(std::span(rasters).last(1), {}, image.view());
    const std::span levels(image.data(), image.size().pixels());
    require(levels.size() <= 8 * size);
    require(std::ranges::all_of(levels, [](float level) { return std::isfinite(level); }));
    // The short cut for bare files must agree with the whole parser.
    if (bare) require(image.size() == *bare && std::equal(levels.begin(), levels.end(), data + size - levels.size()));
  } catch (const amasia::InputError&) {
    require(!bare);
  }
  return 0;
}

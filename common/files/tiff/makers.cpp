#include "files/tiff/makers.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace amasia {
namespace {

/// MetaMorph's UIC2 tag, which has a value for each plane.
constexpr std::uint32_t kPlanesTag = 33629;

/// Empty if the key is absent.
std::string_view text_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  return at == std::string_view::npos ? "" : text.substr(at + key.size());
}

/// The product of the numbers that open the text, such as "5, 24, 40]". It is 1 if there are none.
std::size_t product_of_list(std::string_view text) {
  std::size_t product = 1;
  for (std::size_t factor = 0;; product *= factor) {
    text.remove_prefix(std::min(text.find_first_not_of(", "), text.size()));
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), factor);
    if (fault != std::errc() || factor == 0) return product;
    if (factor > std::numeric_limits<std::size_t>::max() / product) return 1;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  }
}

/// tifffile describes an array in JSON, and once did so as "shape=(5, 24, 40)".
std::string_view shape_in(std::string_view description) {
  if (description.starts_with("shape=(")) return text_after(description, "(");
  return description.starts_with('{') ? text_after(description, "\"shape\": [") : "";
}

}  // namespace

Maker maker_of(const TiffHandle& tiff) {
  const std::string_view description = tiff.text(TIFFTAG_IMAGEDESCRIPTION);
  if (description.starts_with("ImageJ=") || description.starts_with("SCIFIO=")) return Maker::imagej;
  if (tiff.count(kPlanesTag) > 0) return Maker::metamorph;
  const bool is_signed = tiff.text(TIFFTAG_SOFTWARE).starts_with("tifffile");
  return is_signed || !shape_in(description).empty() ? Maker::tifffile : Maker::other;
}

AnnouncedStack announced_stack(const TiffHandle& tiff, std::size_t page_samples) {
  const std::string_view description = tiff.text(TIFFTAG_IMAGEDESCRIPTION);
  const Maker maker = maker_of(tiff);
  if (maker == Maker::imagej) return {product_of_list(text_after(description, "\nimages="))};
  if (maker == Maker::metamorph) return {tiff.count(kPlanesTag)};
  // A shape that is no multiple of the page was copied from another file.
  const std::size_t samples = product_of_list(shape_in(description));
  if (samples % page_samples != 0) return {};
  return {samples / page_samples, !text_after(description, "\"truncated\": true").empty()};
}

}  // namespace amasia

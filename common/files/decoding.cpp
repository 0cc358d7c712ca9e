#include "files/decoding.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"
#include "core/format.hpp"
#include "core/host_memory.hpp"
#include "core/parallel_rows.hpp"

namespace amasia {
namespace {

bool is_netpbm(std::string_view file) {
  return file.size() >= 2 && file[0] == 'P' && std::string_view("123456fF").find(file[1]) != std::string_view::npos;
}

void decode_further_images(std::string_view rest, std::size_t most, std::vector<Raster>& images) {
  const Size size = images.front().size;
  for (std::size_t number = 2; !rest.empty(); ++number) {
    try {
      if (!is_netpbm(rest)) throw InputError("it is not a Netpbm or PFM image");
      Raster next = decode_netpbm(rest);
      if (next.size != size) {
        throw InputError(fmt::format("it is {} and the first is {}, but a batch's frames have one size",
                                     format_size(next.size), format_size(size)));
      }
      if (images.size() < most) images.push_back(std::move(next));
    } catch (const InputError& error) {
      throw InputError(fmt::format("image {}: {}", number, error.what()));
    }
  }
}

double level_at(const Raster& raster, std::size_t pixel) {
  const std::size_t first = pixel * raster.channels;
  const auto sample = [&](std::size_t channel) -> double {
    return raster.floats.empty() ? raster.integer(first + channel)
                                 : static_cast<double>(raster.floats[first + channel]);
  };
  // Whole-number weights and a single division keep halves exact, so that they round up.
  const double thousandths =
      raster.channels < 3 ? 1000 * sample(0) : 299 * sample(0) + 587 * sample(1) + 114 * sample(2);
  return 255 * thousandths / (raster.floats.empty() ? 1000.0 * raster.maxval : 1000.0);
}

}  // namespace

std::vector<Raster> decode(std::string_view file, const ReadOptions& options, std::size_t sample_bytes) {
  if (file.empty()) throw InputError("the file is empty");
  const Admit admit = [&](Size size, std::size_t bytes) {
    options.admit(size);
    require_host_memory(bytes + size.pixels() * sample_bytes);
  };
  std::vector<Raster> images;
  if (file.starts_with("\x89PNG") || file.starts_with("\xFF\xD8\xFF")) {
    images.push_back((file[1] == 'P' ? decode_png : decode_jpeg)(file, admit));
    return images;
  }
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) {
    throw InputError("the file is UTF-16 text: save it as ASCII or UTF-8");
  }
  // Editors put a byte-order mark or blank lines before plain files.
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  file.remove_prefix(std::min(file.find_first_not_of(" \t\r\n"), file.size()));
  if (!is_netpbm(file)) throw InputError("unknown image format: Netpbm (P1 to P6), PFM, PNG and JPEG can be read");
  images.push_back(decode_netpbm(file));
  admit(images.front().size, 0);
  if (options.most_frames) decode_further_images(file, *options.most_frames, images);
  return images;
}

template <class T>
void convert_to_grey(const Raster& raster, ImageView<T> levels) {
  const std::size_t cols = raster.size.cols;
  const bool holds_levels = raster.floats.empty() && raster.channels == 1 && raster.maxval == 255;
  for_each_row(raster.size, [&](std::size_t y) {
    if (holds_levels) {
      std::copy_n(&raster.bytes[y * cols], cols, levels.row(y));
      return;
    }
    for (std::size_t x = 0; x < cols; ++x) {
      const double level = level_at(raster, y * cols + x);
      levels(y, x) = static_cast<T>(std::is_integral_v<T> ? nearest_level(level) : level);
    }
  });
}

template void convert_to_grey(const Raster&, ImageView<std::uint8_t>);
template void convert_to_grey(const Raster&, ImageView<float>);

std::string describe_conversion(const Raster& raster, bool to_integers) {
  std::string steps;
  const auto add = [&](const std::string& step) { steps += (steps.empty() ? "" : ", ") + step; };
  if (raster.channels >= 3) add("colour converted to grey");
  if (raster.channels % 2 == 0) add("alpha ignored");
  if (raster.maxval != 255) add(fmt::format("levels scaled from maxval {} to 255", raster.maxval));
  if (!raster.floats.empty() && to_integers) add("floats rounded to 8 bits");
  return steps;
}

}  // namespace amasia

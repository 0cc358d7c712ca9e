#include "amasia/image_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "amasia/error.hpp"
#include "core/parallel_rows.hpp"
#include "core/text.hpp"
#include "files/output_path.hpp"
#include "files/raster.hpp"
#include "files/whole_file.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

Raster decode(std::string_view file) {
  if (file.empty()) throw InputError("the file is empty");
  if (file.starts_with("\x89PNG")) return decode_png(file);
  if (file.starts_with("\xFF\xD8\xFF")) return decode_jpeg(file);
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) {
    throw InputError("the file is UTF-16 text: save it as ASCII or UTF-8");
  }
  // Editors put a byte-order mark or blank lines before plain files.
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  file.remove_prefix(std::min(file.find_first_not_of(" \t\r\n"), file.size()));
  if (file.size() >= 2 && file[0] == 'P' && std::string_view("123456fF").find(file[1]) != std::string_view::npos) {
    return decode_netpbm(file);
  }
  throw InputError("unknown image format: Netpbm (P1 to P6), PFM, PNG and JPEG can be read");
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

template <class T>
Image<T> to_grey(const Raster& raster) {
  const std::size_t cols = raster.size.cols;
  if (raster.floats.empty() && raster.channels == 1 && raster.maxval == 255) {
    return tabulate<T>(raster.size, [&](std::size_t y, std::size_t x) { return raster.bytes[y * cols + x]; });
  }
  return tabulate<T>(raster.size, [&](std::size_t y, std::size_t x) {
    const double level = level_at(raster, y * cols + x);
    return std::is_integral_v<T> ? nearest_level(level) : level;
  });
}

std::string describe_conversion(const Raster& raster, bool to_integers) {
  std::string steps;
  const auto add = [&](const std::string& step) { steps += (steps.empty() ? "" : ", ") + step; };
  if (raster.channels >= 3) add("colour converted to grey");
  if (raster.channels % 2 == 0) add("alpha ignored");
  if (raster.maxval != 255) add(fmt::format("levels scaled from maxval {} to 255", raster.maxval));
  if (!raster.floats.empty() && to_integers) add("floats rounded to 8 bits");
  return steps;
}

/// A binary 8-bit PGM file's raster is already the image, and is read straight into place.
std::optional<Image<std::uint8_t>> read_bare_pgm(const fs::path& path) {
  std::error_code failed;
  const std::size_t file_bytes = fs::file_size(path, failed);
  if (path == "-" || failed) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string start(std::min<std::size_t>(file_bytes, 4096), '\0');
  if (!file.read(start.data(), std::ssize(start))) return std::nullopt;
  const std::optional<Size> size = size_of_bare_pgm(start, file_bytes);
  if (!size) return std::nullopt;
  Image<std::uint8_t> image(*size);
  const auto pixels = static_cast<std::streamsize>(size->pixels());
  if (!file.seekg(static_cast<std::streamoff>(file_bytes) - pixels)
           .read(reinterpret_cast<char*>(image.data()), pixels)) {
    return std::nullopt;
  }
  return image;
}

void write_pgm(const fs::path& path, ImageView<const std::uint8_t> image) {
  const bool has_gaps = image.stride != image.size.cols;
  const Image<std::uint8_t> packed = has_gaps ? tabulate<std::uint8_t>(image.size, image) : Image<std::uint8_t>();
  const auto* pixels = reinterpret_cast<const char*>(has_gaps ? packed.data() : image.data);
  write_file(path, {pgm_header(image.size), {pixels, image.size.pixels()}});
}

std::string extension_of(const fs::path& path) {
  std::string extension = upper_case(path.extension().string());
  if (extension != ".PGM" && extension != ".PNG" && extension != ".PFM") {
    throw InputError(fmt::format("cannot write '{}': the name must end in .pgm, .png or .pfm", path.string()));
  }
  return extension;
}

}  // namespace

Image<float> decode_levels(std::string_view file) { return to_grey<float>(decode(file)); }

template <class T>
Image<T> read_image(const fs::path& path, std::string* conversion) {
  if (std::optional<Image<std::uint8_t>> levels = read_bare_pgm(path)) {
    if (conversion != nullptr) conversion->clear();
    if constexpr (std::is_integral_v<T>) {
      return std::move(*levels);
    } else {
      return tabulate<T>(levels->size(), *levels);
    }
  }
  const Raster raster = [&] {
    const std::string file = read_file(path);
    try {
      return decode(file);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", path == "-" ? "standard input" : path.string(), error.what()));
    }
  }();
  if (conversion != nullptr) *conversion = describe_conversion(raster, std::is_integral_v<T>);
  return to_grey<T>(raster);
}

template Image<std::uint8_t> read_image(const fs::path&, std::string*);
template Image<float> read_image(const fs::path&, std::string*);

void check_image_path(const fs::path& path) {
  extension_of(path);
  check_writable(path);
}

void write_image(const fs::path& path, ImageView<const std::uint8_t> image) {
  check_size(image.size);
  const std::string extension = extension_of(path);
  if (extension == ".PFM") {
    write_file(path, {encode_pfm(tabulate<float>(image.size, image))});
  } else if (extension == ".PNG") {
    write_file(path, {encode_png(image)});
  } else {
    write_pgm(path, image);
  }
}

void write_image(const fs::path& path, ImageView<const float> image) {
  check_size(image.size);
  if (extension_of(path) == ".PFM") {
    write_file(path, {encode_pfm(image)});
  } else {
    const auto rounded = [&](std::size_t y, std::size_t x) { return nearest_level(image(y, x)); };
    write_image(path, tabulate<std::uint8_t>(image.size, rounded));
  }
}

}  // namespace amasia

// write_image() and write_frames().

#include <fmt/format.h>

#include "amasia/image_file.hpp"
#include "core/devices/surfaces.hpp"
#include "core/host/parallel_rows.hpp"
#include "core/text/text.hpp"
#include "files/frames.hpp"
#include "files/output_file.hpp"
#include "files/raster.hpp"
#include "files/tiff/tiff.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

enum class Format : std::uint8_t { pgm, png, pfm, tiff };

bool names_tiff(const fs::path& path) {
  const std::string extension = upper_case(path.extension().string());
  return extension == ".TIF" || extension == ".TIFF";
}

Format format_for(const fs::path& path, std::size_t frames) {
  const std::string extension = upper_case(path.extension().string());
  if (extension == ".PGM") return Format::pgm;
  if (extension == ".PFM") return Format::pfm;
  if (extension == ".PNG" && frames == 1) return Format::png;
  std::string cause = frames == 1 ? fmt::format("the name must end in {}", kImageExtensions)
                                  : "only a .pgm, .pfm or .tif file can hold several frames";
  if (names_tiff(path)) {
#ifdef AMASIA_HAS_TIFF
    return Format::tiff;
#else
    cause = "this Amasia was built without libtiff";
#endif
  }
  throw InputError(fmt::format("cannot write '{}': {}", path.string(), cause));
}

template <class T>
std::string_view bytes_of(const T* samples, std::size_t count) {
  return {reinterpret_cast<const char*>(samples), count * sizeof(T)};
}

template <class T>
void write_pfm(OutputFile& file, ImageView<const T> image) {
  file.write(pfm_header(image.size));
  std::vector<float> row(image.size.cols);
  for (std::size_t y = image.size.rows; y-- > 0;) {
    std::transform(image.row(y), image.row(y) + row.size(), row.begin(),
                   [](float level) { return level / (std::is_same_v<T, std::uint16_t> ? 65535 : 255); });
    file.write(bytes_of(row.data(), row.size()));
  }
}

/// Each pixel is `sample_bytes` of the image's columns.
void write_integers(OutputFile& file, Format format, ImageView<const std::uint8_t> image,
                    std::size_t sample_bytes = 1) {
  if (format == Format::png) {
    file.write(encode_png(image, sample_bytes));
    return;
  }
  file.write(pgm_header({image.size.rows, image.size.cols / sample_bytes}, sample_bytes));
  const std::size_t run = image.stride == image.size.cols ? image.size.rows : 1;
  for (std::size_t y = 0; y < image.size.rows; y += run) file.write(bytes_of(image.row(y), run * image.size.cols));
}

void write_integers(OutputFile& file, Format format, ImageView<const std::uint16_t> image) {
  const auto [rows, cols] = image.size;
  Image<std::uint16_t> big_endian(image.size);
  const ImageView<std::uint8_t> bytes{reinterpret_cast<std::uint8_t*>(big_endian.data()), {rows, 2 * cols}, 2 * cols};
  for_each_row(image.size, [&](std::size_t y) {
    for (std::size_t x = 0; x < image.size.cols; ++x) {
      bytes(y, 2 * x) = static_cast<std::uint8_t>(image(y, x) >> 8);
      bytes(y, 2 * x + 1) = static_cast<std::uint8_t>(image(y, x));
    }
  });
  write_integers(file, format, bytes, 2);
}

void write_integers(OutputFile& file, Format format, ImageView<const float> image) {
  const auto rounded = [&](std::size_t y, std::size_t x) { return nearest_level(image(y, x)); };
  write_integers(file, format, tabulate<std::uint8_t>(image.size, rounded));
}

template <class T>
void write_in_format(const fs::path& path, BatchView<const T> frames) {
  check_layout(detail::host_surface(frames));
  const Format format = format_for(path, frames.size.frames);
  OutputFile file(path);
#ifdef AMASIA_HAS_TIFF
  if (format == Format::tiff) file.write_with_seeks([&](int descriptor) { write_tiff(descriptor, frames); });
#endif
  if constexpr (!std::is_same_v<T, std::uint32_t>) {
    for (std::size_t i = 0; i < frames.size.frames && format != Format::tiff; ++i) {
      format == Format::pfm ? write_pfm(file, frames.frame(i)) : write_integers(file, format, frames.frame(i));
    }
  }
  file.finish();
}

}  // namespace

void write_frames(const fs::path& path, BatchView<const std::uint8_t> frames) { write_in_format(path, frames); }
void write_frames(const fs::path& path, BatchView<const std::uint16_t> frames) { write_in_format(path, frames); }
void write_frames(const fs::path& path, BatchView<const float> frames) { write_in_format(path, frames); }

void write_frames(const fs::path& path, BatchView<const std::uint32_t> labels) {
  check_holds_labels(path);
  write_in_format(path, labels);
}

void write_image(const fs::path& path, ImageView<const std::uint32_t> labels) {
  write_frames(path, BatchView<const std::uint32_t>{labels.data, labels.size, labels.stride, 0});
}

void write_image(const fs::path& path, ImageView<const std::uint8_t> image) {
  write_in_format<std::uint8_t>(path, {image.data, image.size, image.stride, 0});
}

void write_image(const fs::path& path, ImageView<const std::uint16_t> image) {
  write_in_format<std::uint16_t>(path, {image.data, image.size, image.stride, 0});
}

void write_image(const fs::path& path, ImageView<const float> image) {
  write_in_format<float>(path, {image.data, image.size, image.stride, 0});
}

bool holds_only_8_bits(const fs::path& path) {
  const Format format = format_for(path, 1);
  return format == Format::pgm || format == Format::png;
}

void check_holds_labels(const fs::path& path) {
  if (!names_tiff(path)) {
    throw InputError(fmt::format("cannot write '{}': only a .tif file can hold 32-bit labels", path.string()));
  }
}

void check_image_path(const fs::path& path, std::size_t frames) {
  format_for(path, frames);
  check_writable(path);
}

}  // namespace amasia

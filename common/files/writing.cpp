// write_image() and write_frames().

#include <fmt/format.h>

#include "amasia/image_file.hpp"
#include "core/parallel_rows.hpp"
#include "core/surfaces.hpp"
#include "core/text.hpp"
#include "files/frames.hpp"
#include "files/output_file.hpp"
#include "files/raster.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

enum class Format : std::uint8_t { pgm, png, pfm };

Format format_for(const fs::path& path, std::size_t frames) {
  const std::string extension = upper_case(path.extension().string());
  if (extension == ".PGM") return Format::pgm;
  if (extension == ".PFM") return Format::pfm;
  if (extension == ".PNG" && frames == 1) return Format::png;
  throw InputError(fmt::format(
      "cannot write '{}': {}", path.string(),
      frames == 1 ? "the name must end in .pgm, .png or .pfm" : "only a .pgm or .pfm file can hold several frames"));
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
    std::transform(image.row(y), image.row(y) + row.size(), row.begin(), [](float level) { return level / 255; });
    file.write(bytes_of(row.data(), row.size()));
  }
}

void write_8_bits(OutputFile& file, Format format, ImageView<const std::uint8_t> image) {
  if (format == Format::png) {
    file.write(encode_png(image));
    return;
  }
  file.write(pgm_header(image.size));
  const std::size_t run = image.stride == image.size.cols ? image.size.rows : 1;
  for (std::size_t y = 0; y < image.size.rows; y += run) file.write(bytes_of(image.row(y), run * image.size.cols));
}

void write_8_bits(OutputFile& file, Format format, ImageView<const float> image) {
  const auto rounded = [&](std::size_t y, std::size_t x) { return nearest_level(image(y, x)); };
  write_8_bits(file, format, tabulate<std::uint8_t>(image.size, rounded));
}

}  // namespace

template <class T>
void write_frames(const fs::path& path, BatchView<const T> frames) {
  check_layout(detail::host_surface(frames));
  const Format format = format_for(path, frames.size.frames);
  OutputFile file(path);
  for (std::size_t i = 0; i < frames.size.frames; ++i) {
    format == Format::pfm ? write_pfm(file, frames.frame(i)) : write_8_bits(file, format, frames.frame(i));
  }
  file.finish();
}

template void write_frames(const fs::path&, BatchView<const std::uint8_t>);
template void write_frames(const fs::path&, BatchView<const float>);

void write_image(const fs::path& path, ImageView<const std::uint8_t> image) {
  write_frames<std::uint8_t>(path, {image.data, image.size, image.stride, 0});
}

void write_image(const fs::path& path, ImageView<const float> image) {
  write_frames<float>(path, {image.data, image.size, image.stride, 0});
}

void check_image_path(const fs::path& path, std::size_t frames) {
  format_for(path, frames);
  check_writable(path);
}

}  // namespace amasia

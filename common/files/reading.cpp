// read_image() and read_frames().

#include <fmt/format.h>

#include <fstream>

#include "amasia/image_file.hpp"
#include "core/parallel_rows.hpp"
#include "files/decoding.hpp"
#include "files/whole_file.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

/// A binary 8-bit PGM file's raster is already the image, and is read straight into place.
template <class Allocate>
bool read_bare_pgm(const fs::path& path, const ReadOptions& options, const Allocate& allocate) {
  std::error_code absent;
  if (path == "-" || !fs::is_regular_file(path, absent)) return false;
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamoff file_bytes = file.tellg();
  std::string start(static_cast<std::size_t>(std::clamp<std::streamoff>(file_bytes, 0, 4096)), '\0');
  if (!file.seekg(0).read(start.data(), std::ssize(start))) return false;
  const std::optional<Size> size = size_of_bare_pgm(start, static_cast<std::size_t>(file_bytes));
  if (!size) return false;
  options.admit(*size);
  const auto pixels = static_cast<std::streamsize>(size->pixels());
  return file.seekg(file_bytes - pixels).read(reinterpret_cast<char*>(allocate(*size).data), pixels).good();
}

std::vector<Raster> read_rasters(const fs::path& path, const ReadOptions& options, std::size_t sample_bytes) {
  const std::string file = read_file(path);
  try {
    return decode(file, options, sample_bytes);
  } catch (const InputError& error) {
    const std::string name = options.name.empty() ? path.string() : options.name;
    throw InputError(fmt::format("{}: {}", name == "-" ? "standard input" : name, error.what()));
  }
}

/// `allocate(size)` gives the frames to fill.
template <class T>
void read_levels(const fs::path& path, const ReadOptions& options,
                 const std::function<BatchView<T>(BatchSize)>& allocate) {
  if (options.conversion != nullptr) options.conversion->clear();
  if constexpr (std::is_integral_v<T>) {
    if (read_bare_pgm(path, options, allocate)) return;
  } else if (Batch<std::uint8_t> bytes;
             read_bare_pgm(path, options, [&](Size size) { return (bytes = Batch<std::uint8_t>(size)).view(); })) {
    const ImageView<T> levels = allocate(bytes.size()).frame(0);
    for_each_row(levels.size,
                 [&](std::size_t y) { std::copy_n(bytes.frame(0).row(y), levels.size.cols, levels.row(y)); });
    return;
  }
  const std::vector<Raster> images = read_rasters(path, options, sizeof(T));
  for (const Raster& image : images) {
    if (options.conversion == nullptr || !options.conversion->empty()) break;
    *options.conversion = describe_conversion(image, std::is_integral_v<T>);
  }
  const BatchView<T> frames = allocate({images.size(), images.front().size});
  for_each_frame(frames.size, [&](std::size_t i) { convert_to_grey(images[i], frames.frame(i)); });
}

}  // namespace

template <class T>
Image<T> read_image(const fs::path& path, std::string* conversion) {
  Image<T> image;
  read_levels<T>(path, {.conversion = conversion}, [&](BatchSize size) {
    image = Image<T>(size.frame);
    return BatchView<T>(image.data(), size, size.frame.cols, 0);
  });
  return image;
}

template <class T>
Batch<T> read_frames(const fs::path& path, const ReadOptions& options) {
  Batch<T> frames;
  read_levels<T>(path, options, [&](BatchSize size) { return (frames = Batch<T>(size)).view(); });
  return frames;
}

template Image<std::uint8_t> read_image(const fs::path&, std::string*);
template Image<float> read_image(const fs::path&, std::string*);
template Batch<std::uint8_t> read_frames(const fs::path&, const ReadOptions&);
template Batch<float> read_frames(const fs::path&, const ReadOptions&);

}  // namespace amasia

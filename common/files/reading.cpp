// read_image() and read_frames().

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "amasia/image_file.hpp"
#include "core/host/parallel_rows.hpp"
#include "files/decoding.hpp"
#include "files/levels.hpp"
#include "files/whole_file.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFloatSamples = "float samples";

/// A binary 8-bit PGM file's raster is already the image, and is read straight into place.
template <class Allocate>
bool read_bare_pgm(const fs::path& path, const ReadRequest& request, const Allocate& allocate) {
  if (!std::holds_alternative<std::monostate>(request.options.levels)) return false;
  std::error_code absent;
  if (path == "-" || !fs::is_regular_file(path, absent)) return false;
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamoff file_bytes = file.tellg();
  std::string start(static_cast<std::size_t>(std::clamp<std::streamoff>(file_bytes, 0, 4096)), '\0');
  if (!file.seekg(0).read(start.data(), std::ssize(start))) return false;
  const std::optional<Size> size = size_of_bare_pgm(start, static_cast<std::size_t>(file_bytes));
  if (!size) return false;
  request.admit(*size);
  const auto pixels = static_cast<std::streamsize>(size->pixels());
  return file.seekg(file_bytes - pixels).read(reinterpret_cast<char*>(allocate(*size).data), pixels).good();
}

/// `allocate(size)` gives the frames to fill.
template <class T>
void read_levels(const fs::path& path, const ReadRequest& request,
                 const std::function<BatchView<T>(BatchSize)>& allocate) {
  if (const auto* window = std::get_if<LevelWindow>(&request.options.levels)) check_window(*window);
  for (std::string* note : {request.options.conversion, request.options.advice}) {
    if (note != nullptr) note->clear();
  }
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    if (read_bare_pgm(path, request, allocate)) return;
  } else if (Batch<std::uint8_t> bytes;
             !std::is_same_v<T, std::uint16_t> &&
             read_bare_pgm(path, request, [&](Size size) { return (bytes = Batch<std::uint8_t>(size)).view(); })) {
    const ImageView<T> levels = allocate(bytes.size()).frame(0);
    for_each_row(levels.size,
                 [&](std::size_t y) { std::copy_n(bytes.frame(0).row(y), levels.size.cols, levels.row(y)); });
    return;
  }
  std::string file = read_file(path);
  try {
    const std::vector<Raster> images = decode(std::exchange(file, {}), request, sizeof(T));
    const Raster& first = images.front();
    convert_to_levels<T>(images, request, allocate({images.size(), first.orientation.shown(first.size)}));
  } catch (const InputError& error) {
    const std::string name = request.name.empty() ? path.string() : request.name;
    throw InputError(fmt::format("{}: {}", name == "-" ? "standard input" : name, error.what()));
  }
}

}  // namespace

template <class T>
Image<T> read_image(const fs::path& path, const ReadOptions& options) {
  Image<T> image;
  read_levels<T>(
      path, {.options = options, .most_frames = 1, .remedies = {.fractions = kFloatSamples, .words = "std::uint16_t"}},
      [&](BatchSize size) {
        image = Image<T>(size.frame);
        return BatchView<T>(image.data(), size, size.frame.cols, 0);
      });
  return image;
}

template <class T>
Batch<T> read_requested(const fs::path& path, const ReadRequest& request) {
  Batch<T> frames;
  read_levels<T>(path, request, [&](BatchSize size) { return (frames = Batch<T>(size)).view(); });
  return frames;
}

template <class T>
Batch<T> read_frames(const fs::path& path, const ReadOptions& options) {
  return read_requested<T>(path,
                           {.options = options, .remedies = {.fractions = kFloatSamples, .words = "std::uint16_t"}});
}

template Image<std::uint8_t> read_image(const fs::path&, const ReadOptions&);
template Image<std::uint32_t> read_image(const fs::path&, const ReadOptions&);
template Image<std::uint16_t> read_image(const fs::path&, const ReadOptions&);
template Image<float> read_image(const fs::path&, const ReadOptions&);
template Batch<std::uint8_t> read_requested(const fs::path&, const ReadRequest&);
template Batch<std::uint16_t> read_requested(const fs::path&, const ReadRequest&);
template Batch<float> read_requested(const fs::path&, const ReadRequest&);
template Batch<std::uint8_t> read_frames(const fs::path&, const ReadOptions&);
template Batch<std::uint32_t> read_frames(const fs::path&, const ReadOptions&);
template Batch<std::uint16_t> read_frames(const fs::path&, const ReadOptions&);
template Batch<float> read_frames(const fs::path&, const ReadOptions&);

}  // namespace amasia

// Image files as the programs need them: with several frames, and with a say before memory is spent.

#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "amasia/batch.hpp"

namespace amasia {

struct ReadOptions {
  /// How many images to keep. All of the file's must then be whole, and of one size. Without it, only the first is
  /// read.
  std::optional<std::size_t> most_frames{};
  /// Gets the size from the header, before a compressed file is decoded. It refuses by throwing.
  std::function<void(Size)> admit = [](Size) {};
  std::string* conversion = nullptr;  ///< as in read_image()
  std::string name{};                 ///< for messages, in place of the path
};

/// As read_image(). T is std::uint8_t or float, here and in write_frames().
template <class T>
Batch<T> read_frames(const std::filesystem::path& path, const ReadOptions& options);

/// As write_image(), with one frame after another.
template <class T>
void write_frames(const std::filesystem::path& path, BatchView<const T> frames);

/// Throws now the InputError that write_frames() would throw for this path after a long run.
void check_image_path(const std::filesystem::path& path, std::size_t frames = 1);

}  // namespace amasia

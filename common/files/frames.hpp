// Image files as the programs need them, with a say before memory or time is spent.

#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <string>

#include "amasia/image_file.hpp"

namespace amasia {

struct ReadRequest {
  ReadOptions options{};
  /// How many images to keep. The others must still be whole, and of the same size.
  std::size_t most_frames = std::numeric_limits<std::size_t>::max();
  /// Gets the size from the header, before a compressed file is decoded. It refuses by throwing.
  std::function<void(Size)> admit = [](Size) {};
  std::string name{};  ///< for messages, in place of the path
};

/// As read_frames().
template <class T>
Batch<T> read_requested(const std::filesystem::path& path, const ReadRequest& request);

/// Throws InputError unless its ends are finite and in order.
void check_window(LevelWindow window);

/// Throws now the InputError that write_frames() would throw for this path after a long run.
void check_image_path(const std::filesystem::path& path, std::size_t frames = 1);
/// Throws InputError unless the path names a format that has 32-bit integers.
void check_holds_labels(const std::filesystem::path& path);

inline constexpr const char* kImageExtensions = ".pgm, .png, .pfm or .tif";

}  // namespace amasia

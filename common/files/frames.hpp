// Image files as the programs need them, with a say before memory or time is spent.

#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <string>

#include "amasia/image_file.hpp"

namespace amasia {

/// What a refusal tells the caller to use, in the caller's own terms.
struct Remedies {
  std::string first_frame = "ReadOptions::first_only";
  std::string levels = "ReadOptions::levels";
  std::string fractions{};  ///< "" if the caller has no way to keep them
  std::string words{};      ///< the same for 16-bit samples
};

struct ReadRequest {
  ReadOptions options{};
  std::size_t most_frames = std::numeric_limits<std::size_t>::max();  ///< whatever follows them is ignored
  /// Gets the size of the frames from the headers, before a compressed file is decoded. It refuses by throwing.
  std::function<void(BatchSize)> admit = [](BatchSize) {};
  bool is_rounded_later = false;  ///< float levels will end in 8 bits, and so can lose their range too
  std::string name{};             ///< for messages, in place of the path
  Remedies remedies{};

  [[nodiscard]] std::size_t wanted_frames() const { return options.first_only ? 1 : most_frames; }
  /// For a fault that lies beyond the first frame.
  [[noreturn]] void refuse_further_frames(const std::string& cause) const {
    throw InputError(cause + ". Read the first frame alone with " + remedies.first_frame);
  }
};

/// As read_frames().
template <class T>
Batch<T> read_requested(const std::filesystem::path& path, const ReadRequest& request);

/// Throws InputError unless its ends are finite and in order.
void check_window(LevelWindow window);

/// Throws now the InputError that write_frames() would throw for this path after a long run.
void check_image_path(const std::filesystem::path& path, std::size_t frames = 1);
/// Whether the path names a format that rounds floats to 8 bits.
bool holds_only_8_bits(const std::filesystem::path& path);
/// Throws InputError unless the path names a format that has 32-bit integers.
void check_holds_labels(const std::filesystem::path& path);

inline constexpr const char* kImageExtensions = ".pgm, .png, .pfm or .tif";

}  // namespace amasia

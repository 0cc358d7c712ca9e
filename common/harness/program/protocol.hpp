// How the suite and its workers talk. This is private to one version, and may change with the next.
//
// The suite starts BINARY --suite-worker REQUEST NAME=VALUE..., where the request is offer, devices, reference, row,
// check-tuning or tune. The worker's standard input is a socket, on which it sends messages.

#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "amasia/error.hpp"
#include "harness/any_image.hpp"

namespace amasia {

inline constexpr std::string_view kWorkerFlag = "--suite-worker";

/// The first letter of a message, which ends with a zero byte.
enum class Message : char {
  working = 'W',    ///< the device or the variant is at work, which --timeout limits. A worker starts so
  preparing = 'P',  ///< the harness is at work, for as long as it takes
  progress = 'S',   ///< a line to show
  ready = 'R',      ///< to start timing. The worker waits for the end of its input
  question = 'Q',   ///< the worker waits for a reply, which ends with a zero byte too
  answer = 'A',     ///< an Offer, a Record, or the fault that it found
};

/// What a binary can run.
struct Offer {
  struct Variant {
    std::string name;
    std::string type;  ///< of its input's samples

    bool operator==(const Variant&) const = default;
  };

  std::string version;
  std::string algorithm;
  std::string backend;
  bool is_tunable = false;
  std::vector<Variant> variants{};
};

std::string to_text(const Offer& offer);
/// Throws InputError for any other text.
Offer parse_offer(std::string_view text);

/// The name under which a worker is told a ceiling. That depends on how many threads do start.
inline std::string ceiling_option(std::string_view name, int threads) {
  return std::string(name) + "-ceiling-" + std::to_string(threads);
}

// Images pass as bare samples, which no file format's scaling can disturb.
void write_samples(const std::filesystem::path& path, const AnyImage& image);
AnyImage read_samples(const std::filesystem::path& path, Shape shape);

}  // namespace amasia

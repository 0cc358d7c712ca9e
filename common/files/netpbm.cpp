// PBM, PGM and PPM, plain and raw (P1 to P6), and their float relative PFM (Pf and PF).

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "amasia/error.hpp"
#include "core/arithmetic.hpp"
#include "core/text/parse.hpp"
#include "files/raster.hpp"

namespace amasia {
namespace {

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// Walks through the text of a header or of a plain raster.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view word(std::string_view what, std::size_t longest = 40) {
    skip_blanks();
    if (rest_.empty()) throw InputError(fmt::format("the file is truncated: it ends before {}", what));
    std::size_t length = 0;
    while (length < std::min(longest, rest_.size()) && !is_space(rest_[length]) && rest_[length] != '#') ++length;
    const std::string_view found = rest_.substr(0, length);
    if (std::ranges::any_of(found, [](char letter) { return letter < '!' || letter > '~'; })) {
      throw InputError(fmt::format("there is binary data where {} should be", what));
    }
    rest_.remove_prefix(length);
    return found;
  }

  std::size_t integer(std::string_view what, std::int64_t least, std::int64_t most) {
    return static_cast<std::size_t>(parse_integer(what, word(what), least, most));
  }

  /// The binary raster, which begins one white-space byte after the header's last word or its comment.
  std::string_view raster(std::size_t bytes) {
    if (rest_.starts_with('#')) skip_comment();
    // A header of CRLF lines ends with both bytes, unless that would leave the raster short.
    const bool crlf = rest_.starts_with("\r\n") && rest_.size() >= bytes + 2;
    if (crlf && !passed_crlf_ && rest_.size() > bytes + 2) {
      throw InputError("the header ends with CR LF and extra bytes follow, so the raster's start is ambiguous");
    }
    rest_.remove_prefix(std::min<std::size_t>(crlf ? 2 : 1, rest_.size()));
    require(bytes);
    if (crlf && rest_.size() > bytes && has_only_crlf_newlines(rest_.substr(0, bytes))) {
      throw InputError("the binary raster looks damaged by a text-mode copy that turned LF into CR LF");
    }
    const std::string_view found = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return found;
  }

  void skip_blanks() {
    while (!rest_.empty() && (is_space(rest_.front()) || rest_.front() == '#')) {
      passed_crlf_ = passed_crlf_ || rest_.starts_with("\r\n");
      if (rest_.front() == '#') {
        skip_comment();
      } else {
        rest_.remove_prefix(1);
      }
    }
  }

  void require(std::size_t bytes) const {
    if (rest_.size() < bytes) {
      throw InputError(
          fmt::format("the file is truncated: its header promises at least {} bytes of pixels, and {} follow", bytes,
                      rest_.size()));
    }
  }

 private:
  static bool has_only_crlf_newlines(std::string_view bytes) {
    std::size_t newline = bytes.find('\n');
    if (newline == std::string_view::npos) return false;
    for (; newline != std::string_view::npos; newline = bytes.find('\n', newline + 1)) {
      if (newline == 0 || bytes[newline - 1] != '\r') return false;
    }
    return true;
  }

  void skip_comment() { rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size())); }

  std::string_view rest_;
  bool passed_crlf_ = false;
};

Size read_size(Scanner& scanner) {
  const std::size_t cols = scanner.integer("the width", 1, 1 << 24);
  const Size size{scanner.integer("the height", 1, 1 << 24), cols};
  check_size(size);
  return size;
}

void check_sample(const Raster& raster, std::size_t index, std::size_t value) {
  if (value > raster.maxval) refuse_sample(raster, index, fmt::format("is {}, above maxval {}", value, raster.maxval));
}

// In a bitmap, 1 is black.
void read_plain_bits(Scanner& scanner, Raster& raster) {
  scanner.require(raster.samples());
  raster.bytes.resize(raster.samples());
  for (std::uint8_t& level : raster.bytes) {
    level = parse_integer("a bit", scanner.word("the last pixel", 1), 0, 1) == 0 ? 255 : 0;
  }
}

void read_raw_bits(Scanner& scanner, Raster& raster) {
  const auto [rows, cols] = raster.size;
  const std::size_t row_bytes = ceil_div(cols, 8);
  const std::string_view bits = scanner.raster(rows * row_bytes);
  raster.bytes.resize(raster.samples());
  for (std::size_t y = 0; y < rows; ++y) {
    for (std::size_t x = 0; x < cols; ++x) {
      const auto byte = static_cast<std::uint8_t>(bits[y * row_bytes + x / 8]);
      raster.bytes[y * cols + x] = (byte & (0x80U >> (x % 8))) == 0 ? 255 : 0;
    }
  }
}

void read_plain_samples(Scanner& scanner, Raster& raster) {
  scanner.require(2 * raster.samples());
  raster.bytes.reserve(raster.samples() * raster.sample_bytes());
  for (std::size_t i = 0; i < raster.samples(); ++i) {
    const auto value = static_cast<std::size_t>(
        parse_integer("a sample", scanner.word("the last pixel"), 0, std::numeric_limits<std::int32_t>::max()));
    check_sample(raster, i, value);
    if (raster.sample_bytes() == 2) raster.bytes.push_back(static_cast<std::uint8_t>(value >> 8));
    raster.bytes.push_back(static_cast<std::uint8_t>(value));
  }
}

void read_raw_samples(Scanner& scanner, Raster& raster) {
  const std::string_view bytes = scanner.raster(raster.samples() * raster.sample_bytes());
  raster.bytes.assign(bytes.begin(), bytes.end());
  if (raster.maxval == 255 || raster.maxval == 65535) return;
  for (std::size_t i = 0; i < raster.samples(); ++i) check_sample(raster, i, raster.integer(i));
}

using FloatBytes = std::array<char, sizeof(float)>;

// PFM's rows run from the bottom up, and the sign of its scale gives the byte order.
void read_floats(Scanner& scanner, Raster& raster) {
  const double scale = parse_number("the scale", scanner.word("the scale"));
  if (scale == 0) throw InputError("the scale is 0, so the byte order is unknown");
  const bool swapped = (scale < 0) != (std::endian::native == std::endian::little);
  const std::string_view bytes = scanner.raster(raster.samples() * sizeof(float));
  const std::size_t row_samples = raster.size.cols * raster.channels;
  raster.is_float = true;
  raster.maxval = 1;
  raster.floats.resize(raster.samples());
  for (std::size_t y = 0; y < raster.size.rows; ++y) {
    const std::string_view row = bytes.substr((raster.size.rows - 1 - y) * row_samples * sizeof(float));
    for (std::size_t i = 0; i < row_samples; ++i) {
      FloatBytes stored{};
      row.copy(stored.data(), stored.size(), i * sizeof(float));
      if (swapped) std::ranges::reverse(stored);
      const auto value = std::bit_cast<float>(stored);
      if (!std::isfinite(value * 255)) refuse_sample(raster, y * row_samples + i, "is not a finite grey level");
      raster.floats[y * row_samples + i] = value;
    }
  }
}

}  // namespace

Raster decode_netpbm(std::string_view& file) {
  const char kind = file[1];
  Scanner scanner(file.substr(2));
  Raster raster{.size = read_size(scanner)};
  raster.channels = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1;

  if (kind == 'f' || kind == 'F') {
    read_floats(scanner, raster);
  } else if (kind == '1') {
    read_plain_bits(scanner, raster);
  } else if (kind == '4') {
    read_raw_bits(scanner, raster);
  } else {
    raster.maxval = static_cast<std::uint32_t>(scanner.integer("maxval", 1, 65535));
    (kind <= '3' ? read_plain_samples : read_raw_samples)(scanner, raster);
  }
  scanner.skip_blanks();
  file = scanner.rest();
  if (kind <= '3' && file.find_first_of("+-.0123456789") == 0) {
    throw InputError(fmt::format("samples are left over after the {} columns and {} rows that its header gives",
                                 raster.size.cols, raster.size.rows));
  }
  return raster;
}

std::optional<Size> size_of_bare_pgm(std::string_view start, std::size_t file_bytes) {
  if (!start.starts_with("P5")) return std::nullopt;
  try {
    Scanner scanner(start.substr(2));
    const Size size = read_size(scanner);
    const bool is_bare = scanner.word("maxval") == "255" && !scanner.rest().empty() && is_space(scanner.rest()[0]) &&
                         start.size() - scanner.rest().size() + 1 + size.pixels() == file_bytes;
    return is_bare ? std::optional(size) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // the header may go on past `start`
  }
}

std::string pgm_header(Size size, std::size_t sample_bytes) {
  return fmt::format("P5\n{} {}\n{}\n", size.cols, size.rows, (1 << 8 * sample_bytes) - 1);
}

std::string pfm_header(Size size) {
  return fmt::format("Pf\n{} {}\n{}\n", size.cols, size.rows,
                     std::endian::native == std::endian::little ? "-1.0" : "1.0");
}

}  // namespace amasia

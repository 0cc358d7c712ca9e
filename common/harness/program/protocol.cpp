#include "harness/program/protocol.hpp"

#include <fmt/format.h>

#include <atomic>
#include <fstream>

#include "core/host/parallel_rows.hpp"
#include "core/text/text.hpp"
#include "files/whole_file.hpp"

namespace amasia {

std::string to_text(const Offer& offer) {
  std::vector<std::string> lines = {offer.version, offer.algorithm, offer.backend,
                                    offer.is_tunable ? "tunable" : "fixed"};
  for (const auto& [name, operation] : offer.variants) lines.insert(lines.end(), {name, operation});
  return join(lines, "\n");
}

Offer parse_offer(std::string_view text) {
  const std::vector<std::string> lines = split(text, '\n');
  if (lines.size() < 4 || lines.size() % 2 != 0) throw InputError("it does not say what it can run");
  Offer offer{lines[0], lines[1], lines[2], lines[3] == "tunable"};
  for (std::size_t i = 4; i < lines.size(); i += 2) offer.variants.push_back({lines[i], lines[i + 1]});
  return offer;
}

void write_samples(const std::filesystem::path& path, const AnyImage& image) {
  write_file(path, {{image.bytes(), image.shape().bytes()}});
}

AnyImage read_samples(const std::filesystem::path& path, Shape shape) {
  if (shape.is_table()) shape = Shape::of_table(std::filesystem::file_size(path) / sizeof(Object));
  AnyImage image(shape);
  constexpr std::size_t kPiece = std::size_t{8} << 20;
  std::atomic<bool> is_whole = true;
  for_each_piece(shape.bytes(), kPiece, [&](std::size_t first, std::size_t count) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(first));
    if (!file.read(image.bytes() + first, static_cast<std::streamsize>(count))) is_whole = false;
  });
  if (!is_whole) throw InputError(fmt::format("cannot read {} bytes from '{}'", shape.bytes(), path.string()));
  return image;
}

}  // namespace amasia

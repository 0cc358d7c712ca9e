#include "harness/program/protocol.hpp"

#include <fmt/format.h>

#include <fstream>

#include "core/text.hpp"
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
  AnyImage image(shape);
  if (!std::ifstream(path, std::ios::binary).read(image.bytes(), static_cast<std::streamsize>(shape.bytes()))) {
    throw InputError(fmt::format("cannot read {} bytes from '{}'", shape.bytes(), path.string()));
  }
  return image;
}

}  // namespace amasia

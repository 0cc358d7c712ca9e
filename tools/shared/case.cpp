#include "tools/shared/case.hpp"

#include <fmt/format.h>

#include <fstream>

#include "amasia/error.hpp"
#include "core/format.hpp"
#include "files/whole_file.hpp"

namespace amasia {

std::string Case::label() const {
  std::string text = fmt::format("{} {}", algorithm->name, format_size(size));
  for (const Option& option : algorithm->options) {
    if (const std::string* value = given(arguments, option.name)) {
      text += fmt::format(", {}{}", option.name, option.placeholder.empty() ? "" : " " + *value);
    }
  }
  if (source.file.empty() && source.pattern != algorithm->default_pattern) text += ", " + source.pattern;
  return text;
}

Result Case::blank_result() const {
  Result result;
  result.algorithm = algorithm->name;
  result.label = label();
  result.size = size;
  result.parameters = problem().parameters;
  result.input = source.file.empty() ? fmt::format("{}, seed {}", source.pattern, source.seed)
                                     : std::filesystem::path(source.file).filename().string();
  return result;
}

Variant parse_variant(std::string_view text) {
  if (text != "plain" && text != "tuned") throw InputError(fmt::format("a variant is plain or tuned, not '{}'", text));
  return text == "plain" ? Variant::plain : Variant::tuned;
}

void write_samples(const std::filesystem::path& path, const AnyImage& image) {
  const Surface surface = surface_of(image);
  write_file(path, {{static_cast<const char*>(surface.memory), surface.pitch * surface.size.rows}});
}

AnyImage read_samples(const std::filesystem::path& path, Shape shape) {
  AnyImage image = make_image(shape);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(static_cast<char*>(surface_of(image).memory), static_cast<std::streamsize>(shape.bytes()))) {
    throw InputError(fmt::format("cannot read {} bytes from '{}'", shape.bytes(), path.string()));
  }
  return image;
}

}  // namespace amasia

#include "tools/suite/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text/named.hpp"
#include "core/text/parse.hpp"
#include "core/text/text.hpp"

namespace amasia {
namespace {

using Json = nlohmann::json;

Preset::Entry read_entry(const Json& entry, const Json& file) {
  const auto shapes = [&](const char* name) {
    std::vector<BatchSize> all;
    for (const Json& text : entry.value(name, file.value(name, Json::array()))) all.push_back(parse_batch_size(text));
    return all;
  };
  return {entry.value("options", Arguments{}),
          entry.contains("pattern") ? std::optional(entry["pattern"].get<std::string>()) : std::nullopt,
          shapes("sizes"), shapes("batches")};
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : preset_files()) names.push_back(std::filesystem::path(file.name).stem());
  return names;
}

Preset find_preset(const std::string& name) {
  if (std::ranges::count(preset_names(), name) == 0) {
    throw InputError(fmt::format("--preset is {}, not '{}'", join(preset_names(), " or "), name));
  }
  const Json file = Json::parse(find_named(preset_files(), name + ".json", "preset").text);
  Preset preset{file.at("budget_seconds"), file.at("launches"),
                parse_layout(file.value("layout", name_of(Packing::padded))), file.value("streamed", false)};
  for (const Json& entry : file.at("cases")) preset.entries.emplace(entry.at("algorithm"), read_entry(entry, file));
  for (const Algorithm& algorithm : algorithms()) {
    if (!preset.entries.contains(algorithm.name))
      preset.entries.emplace(algorithm.name, read_entry(Json::object(), file));
  }
  return preset;
}

BatchSize parse_batch_size(const std::string& text) {
  const std::size_t first = text.find_first_of("xX");
  if (first == text.find_last_of("xX")) return parse_size(text);
  const auto frames = parse_integer("the number of frames", text.substr(0, first), 1, 1 << 24);
  return {static_cast<std::size_t>(frames), parse_size(text.substr(first + 1))};
}

}  // namespace amasia

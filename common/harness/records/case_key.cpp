#include "harness/records/case_key.hpp"

#include <fmt/format.h>

#include <tuple>

#include "core/text/format.hpp"

namespace amasia {

std::string CaseKey::label() const {
  std::string text = algorithm;
  if (size != Size{}) {
    text += " " + format_size(batch_size());
  } else if (frames > 1) {
    text += fmt::format(", {} frames", frames);
  }
  if (layout != Packing::padded) text += ", " + name_of(layout);
  return options.empty() ? text : text + ", " + options;
}

std::strong_ordering CaseKey::operator<=>(const CaseKey& other) const {
  const auto fields = [](const CaseKey& key) {
    return std::tie(key.algorithm, key.size.rows, key.size.cols, key.frames, key.layout, key.options);
  };
  return fields(*this) <=> fields(other);
}

std::string name_of(Packing layout) { return layout == Packing::packed ? "packed" : "padded"; }

Packing parse_layout(std::string_view name) {
  for (const Packing layout : {Packing::padded, Packing::packed}) {
    if (name == name_of(layout)) return layout;
  }
  throw InputError(fmt::format("a layout is padded or packed, not '{}'", name));
}

}  // namespace amasia

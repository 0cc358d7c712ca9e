#include "core/operations/measure.hpp"

#include <fmt/format.h>

#include "core/operations/signature.hpp"

namespace amasia {

std::string ObjectColumn::text_of(const Object& object) const {
  const auto text = [&](auto own) {
    const auto value = std::invoke(own, object);
    return std::is_integral_v<decltype(value)> ? fmt::to_string(value)
                                               : fmt::format("{:.17g}", static_cast<double>(value));
  };
  return std::visit(text, member);
}

Signatures declare_measure() {
  return {
      {"measure", "A table of objects", forms<Measure, Typed<Measure, std::uint8_t>, Typed<Measure, std::uint16_t>>()}};
}

}  // namespace amasia

#include "amasia/convert.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/operations/signature.hpp"

namespace amasia {
namespace {

// Within these, neither a float's distance from a bound nor the window's scale can overflow.
constexpr Bounds kWindowBounds{-1e30, 1e30};
constexpr double kNarrowestWindow = 1e-30;

void check_width(double low, double high) {
  if (std::abs(high - low) >= kNarrowestWindow) return;
  throw InputError(fmt::format("the window from {} to {} is empty: low and high must be at least {} apart", low, high,
                               kNarrowestWindow));
}

}  // namespace

Signatures declare_convert() {
  using std::uint16_t, std::uint8_t;
  const auto describe = [](auto& convert) {
    return Description{.parameters = {{"low", &convert.low, kWindowBounds, "The value that becomes 0"},
                                      {"high", &convert.high, kWindowBounds, "The value that becomes 255"}},
                       .check = [&] { check_width(convert.low, convert.high); }};
  };
  return {{"convert", "Another type of samples",
           forms<Convert<uint8_t, uint8_t>, Convert<uint16_t, uint8_t>, Convert<float, uint8_t>,
                 Convert<uint8_t, float>, Convert<uint16_t, float>, Convert<float, float>>(describe)}};
}

}  // namespace amasia

#include "core/operations/convert.hpp"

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
  const auto describe = [](auto& convert) {
    return Description{.parameters = {{"low", &convert.low, kWindowBounds, "The value that becomes 0"},
                                      {"high", &convert.high, kWindowBounds, "The value that becomes white"}},
                       .check = [&] { check_width(convert.low, convert.high); }};
  };
  return {{.name = "convert",
           .summary = "Another type of samples",
           .forms = AllConversions::give_to([&](auto... each) { return forms<decltype(each)...>(describe); }),
           .is_pointwise = true}};
}

}  // namespace amasia

// The only backend and variants that the harness and the tools know by name.

#pragma once

#include <string_view>

namespace amasia {

/// Speed-ups are over this backend and variant.
inline constexpr std::string_view kBaselineBackend = "openmp";
inline constexpr std::string_view kBaselineVariant = "plain";
inline constexpr std::string_view kBaselineInWords = "plain OpenMP";

/// What a binary runs unless it is told otherwise, and what the peers are measured against.
inline constexpr std::string_view kDefaultVariant = "tuned";

}  // namespace amasia

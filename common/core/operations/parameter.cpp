#include "core/operations/parameter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "amasia/error.hpp"
#include "core/operations/regions.hpp"

namespace amasia {
namespace {

std::optional<double> number_in(const Parameter& parameter) {
  if (const std::uint8_t* choice = parameter.as<std::uint8_t>()) return *choice;
  if (const int* whole = parameter.as<int>()) return *whole;
  if (const double* real = parameter.as<double>()) return *real;
  const auto* optional = parameter.as<std::optional<double>>();
  return optional != nullptr ? *optional : std::nullopt;
}

std::string allowed_wholes(const Bounds& bounds) {
  const auto [least, most, step, excludes_least] = bounds;
  if (most == Bounds::kNone) return fmt::format("{} or more", least);
  if (most == least + step) return fmt::format("{} or {}", least, most);
  if (most == least + 2 * step) return fmt::format("{}, {} or {}", least, least + step, most);
  const bool is_odd = step == 2 && std::fmod(least, 2) == 1;
  if (is_odd || step == 1) return fmt::format("{}from {} to {}", is_odd ? "an odd number " : "", least, most);
  return fmt::format("from {} to {} in steps of {}", least, most, step);
}

std::string allowed_reals(const Bounds& bounds) {
  const auto [least, most, step, excludes_least] = bounds;
  if (least == -Bounds::kNone) return "finite";
  if (most == Bounds::kNone) return fmt::format("finite and {} {}", excludes_least ? "above" : "at least", least);
  return excludes_least ? fmt::format("above {} and at most {}", least, most)
                        : fmt::format("from {} to {}", least, most);
}

}  // namespace

Value Parameter::value(Size frame) const {
  if (const bool* flag = as<bool>()) return *flag;
  if (const std::uint8_t* choice = as<std::uint8_t>()) return std::string(names[*choice]);
  if (const int* whole = as<int>()) return std::int64_t{*whole};
  if (const auto* region = as<std::optional<Region>>()) {
    const auto [top, bottom, left, right] = region->value_or(whole_of(frame));
    const std::array all = {top, bottom, left, right};
    return std::vector<std::int64_t>(all.begin(), all.end());
  }
  return number_in(*this).value_or(absent.value);
}

std::string Parameter::allowed() const {
  if (as<bool>() != nullptr || as<std::optional<Region>>() != nullptr) return "";
  if (!names.empty()) return fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
  return as<int>() != nullptr ? allowed_wholes(bounds) : allowed_reals(bounds);
}

void Parameter::check(std::string_view shown_name) const {
  const std::optional<double> number = number_in(*this);
  if (!number) return;
  const bool is_inside = std::isfinite(*number) && *number <= bounds.most &&
                         (bounds.excludes_least ? *number > bounds.least : *number >= bounds.least);
  if (is_inside && (as<int>() == nullptr || std::fmod(*number - bounds.least, bounds.step) == 0)) return;
  throw InputError(fmt::format("{} must be {}, not {}", shown_name, allowed(), *number));
}

void Parameter::choose(std::string_view chosen) const {
  const auto found = std::ranges::find(names, chosen);
  if (found == names.end()) throw InputError(fmt::format("{} must be {}, not '{:.60}'", name, allowed(), chosen));
  *as<std::uint8_t>() = static_cast<std::uint8_t>(found - names.begin());
}

void Parameter::check_fit(Size frame) const {
  const auto* region = as<std::optional<Region>>();
  if (region == nullptr) return;
  const auto [top, bottom, left, right] = region->value_or(whole_of(frame));
  if (top > bottom || left > right || bottom >= frame.rows || right >= frame.cols) {
    throw InputError(fmt::format("the {} {},{},{},{} must have R1 <= R2 <= {} and C1 <= C2 <= {}", name, top, bottom,
                                 left, right, frame.rows - 1, frame.cols - 1));
  }
}

}  // namespace amasia

#include "harness/algorithms/bilateral.hpp"

#include <cmath>

#include "core/host/parallel_rows.hpp"
#include "core/operations/bilateral.hpp"
#include "core/text/parse.hpp"
#include "harness/algorithms/replicated.hpp"

namespace amasia {
namespace {

template <class T>
Setting bilateral_setting(const Arguments& arguments) {
  constexpr bool kFloat = std::is_same_v<T, float>;
  Bilateral<T> bilateral;
  if (const auto* text = given(arguments, "radius"))
    bilateral.radius = static_cast<int>(parse_integer("radius", *text, 1, kLargestBilateralRadius));
  if (const auto* text = given(arguments, "sigma-space")) bilateral.sigma_space = parse_number("sigma-space", *text);
  if (const auto* text = given(arguments, "sigma-range")) bilateral.sigma_range = parse_number("sigma-range", *text);
  check_parameters(bilateral);
  return {type_of(T{}), [=](Size size) {
            Problem problem = pose(bilateral, size, bilateral_reference<T>);
            problem.parameters = {{"radius", std::int64_t{bilateral.radius}},
                                  {"sigma_space", bilateral.sigma_space},
                                  {"sigma_range", bilateral.sigma_range},
                                  {"type", std::string(kFloat ? "f32" : "u8")}};
            problem.least_bytes = 2.0 * static_cast<double>(problem.input.bytes());
            problem.tolerance = kFloat ? 0.01 : 0.51;
            if (kFloat) problem.check_input = [](const AnyImage& input) { check_float_levels("bilateral", input); };
            return problem;
          }};
}

Setting configure_bilateral(const Arguments& arguments) {
  return wants_floats(arguments) ? bilateral_setting<float>(arguments) : bilateral_setting<std::uint8_t>(arguments);
}

}  // namespace

template <class T>
Image<float> bilateral_reference(const Bilateral<T>& bilateral, ImageView<const T> input) {
  const int radius = bilateral.radius;
  const auto square = [](double value) { return value * value; };
  return tabulate<float>(input.size, [&](std::size_t y, std::size_t x) {
    double weights = 0;
    double weighted_levels = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        if (dy * dy + dx * dx > radius * radius) continue;
        const double level = replicated(input, y, x, dy, dx);
        const double difference = level == input(y, x) ? 0 : level - input(y, x);  // infinities too
        // Dividing before squaring keeps the tiniest sigmas from becoming 0.
        const double weight = std::exp(-(square(dy / bilateral.sigma_space) + square(dx / bilateral.sigma_space) +
                                         square(difference / bilateral.sigma_range)) /
                                       2);
        weights += weight;
        if (weight != 0) weighted_levels += weight * level;
      }
    }
    return weighted_levels / weights;
  });
}

template Image<float> bilateral_reference(const Bilateral<std::uint8_t>&, ImageView<const std::uint8_t>);
template Image<float> bilateral_reference(const Bilateral<float>&, ImageView<const float>);

Algorithm describe_bilateral() {
  return {.name = "bilateral",
          .summary = "Smoothing that keeps edges",
          .bound = "float arithmetic and exponentials",
          .operations = {typeid(Bilateral<std::uint8_t>), typeid(Bilateral<float>)},
          .options = {{"radius", "N", "The disc's radius, 1 to 15 (4)"},
                      {"sigma-space", "X", "How far a neighbour counts, in pixels (3)"},
                      {"sigma-range", "X", "How unlike a neighbour may be, in grey levels (30)"},
                      type_option()},
          .configure = configure_bilateral};
}

}  // namespace amasia

#include "python/native/operation.hpp"

#include <fmt/format.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>

#include "amasia/bilateral.hpp"
#include "amasia/canny.hpp"
#include "amasia/convert.hpp"
#include "amasia/downsample.hpp"
#include "amasia/histeq.hpp"
#include "amasia/label.hpp"
#include "amasia/median.hpp"
#include "amasia/sobel.hpp"
#include "amasia/srad.hpp"
#include "core/text/text.hpp"

namespace amasia::python {
namespace {

using Byte = std::uint8_t;

template <class... Numbers>
Operation::Key key_of(std::string_view name, Numbers... numbers) {
  return {name, {static_cast<double>(numbers)...}};
}

Operation make_srad(int iterations, double lambda, const std::optional<std::array<int, 4>>& roi) {
  Srad srad{iterations, lambda};
  if (!roi) return Operation(key_of("srad", iterations, lambda, -1), srad);
  if (std::ranges::min(*roi) < 0) throw InputError("the roi's bounds count from 0, and cannot be negative");
  const auto bound = [&](std::size_t i) { return static_cast<std::size_t>(roi->at(i)); };
  srad.roi = {bound(0), bound(1), bound(2), bound(3)};
  return Operation(key_of("srad", iterations, lambda, bound(0), bound(1), bound(2), bound(3)), srad);
}

Operation make_downsample(int factor, std::optional<double> sigma) {
  return Operation(key_of("downsample", factor, sigma.value_or(factor)), Downsample<Byte>{factor, sigma},
                   Downsample<float>{factor, sigma});
}

Operation make_canny(double low, double high, int aperture, bool l2) {
  return Operation(key_of("canny", low, high, aperture, l2), Canny{low, high, aperture, l2});
}

Operation make_median(int aperture) { return Operation(key_of("median", aperture), Median{aperture}); }

Operation make_bilateral(int radius, double space, double range) {
  return Operation(key_of("bilateral", radius, space, range), Bilateral<Byte>{radius, space, range},
                   Bilateral<float>{radius, space, range});
}

Operation make_label(int threshold, int connectivity) {
  return Operation(key_of("label", threshold, connectivity), Label{threshold, connectivity});
}

template <class To>
Operation convert_to(double low, double high) {
  return Operation(key_of("convert", sizeof(To), low, high), Convert<Byte, To>{low, high},
                   Convert<std::uint16_t, To>{low, high}, Convert<float, To>{low, high});
}

Operation make_convert(std::string_view dtype, double low, double high) {
  if (dtype != "uint8" && dtype != "float32")
    throw nb::type_error(
        fmt::format("convert gives uint8 or float32, not {}: pass one of them as dtype", dtype).c_str());
  return dtype == "uint8" ? convert_to<Byte>(low, high) : convert_to<float>(low, high);
}

}  // namespace

const Operation::Form& Operation::form_for(std::string_view dtype) const {
  if (dtype == "bool" && key_.name == "label") return forms_.front();  // a mask's bytes are 0 and 1
  std::vector<std::string> taken;
  for (const Form& form : forms_) {
    if (form.input == dtype) return form;
    taken.emplace_back(form.input);
  }
  const bool converts = dtype == "uint8" || dtype == "uint16" || dtype == "float32";
  const std::string advice = fmt::format("use amasia.convert(frames, dtype='{}', low=..., high=...)", taken.front());
  throw nb::type_error(fmt::format("{} takes {}, not {}: {}{}", key_.name, join(taken, " or "), dtype,
                                   converts ? "" : "cast it to float32, and then ", advice)
                           .c_str());
}

Shape Operation::output_shape(const Form& form, Shape input) const {
  if (input.size() < 2) {
    throw InputError(fmt::format("{} needs at least two axes, for rows and columns, and the array has {}: reshape it",
                                 key_.name, input.size()));
  }
  const Size size{input[input.size() - 2], input.back()};
  check_size(size);
  const Size output = form.output_size(form.operation, size);
  input.resize(input.size() - 2);
  if (!gives_one_row()) input.push_back(output.rows);
  input.push_back(output.cols);
  return input;
}

void bind_operations(nb::module_& module) {
  using nb::arg;
  module.def("sobel", [] { return Operation(key_of("sobel"), Sobel{}); });
  module.def("histeq", [] { return Operation(key_of("histeq"), Histeq{}); });
  module.def("histogram", [] { return Operation(key_of("histogram"), Histogram{}); });
  module.def("downsample", make_downsample, arg("factor"), arg("sigma").none());
  module.def("canny", make_canny, arg("low"), arg("high"), arg("aperture"), arg("l2"));
  module.def("srad", make_srad, arg("iterations"), arg("lambda_"), arg("roi").none());
  module.def("median", make_median, arg("aperture"));
  module.def("bilateral", make_bilateral, arg("radius"), arg("sigma_space"), arg("sigma_range"));
  module.def("label", make_label, arg("threshold"), arg("connectivity"));
  module.def("convert", make_convert, arg("dtype"), arg("low"), arg("high"));
}

}  // namespace amasia::python

#include "core/planning/work_shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "amasia/error.hpp"
#include "core/text/parse.hpp"
#include "core/text/text.hpp"

namespace amasia {

std::string to_text(const WorkShape& shape) {
  std::string text = shape.code();
  for (const auto& [name, value] : shape.values) text += fmt::format(" {}={}", name, value);
  return text;
}

bool is_cpu_code(std::string_view code) {
  if (code != "cpu" && code != "gpu") throw InputError(fmt::format("the code is gpu or cpu, not '{}'", code));
  return code == "cpu";
}

WorkShape parse_work_shape(std::string_view text) {
  const std::vector<std::string> words = split(text, ' ');
  WorkShape shape{is_cpu_code(words.at(0))};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::size_t sign = words[i].find('=');
    const std::string name = words[i].substr(0, sign);
    shape.values[name] =
        static_cast<int>(parse_integer(name, words[i].substr(sign + 1), 0, std::numeric_limits<int>::max()));
  }
  return shape;
}

std::optional<WorkShape> TunedDevice::nearest(const ShapeKey& key) const {
  const auto apart = [](std::size_t a, std::size_t b) {
    return std::abs(std::log(static_cast<double>(a) / static_cast<double>(b)));
  };
  std::optional<WorkShape> found;
  double least = std::numeric_limits<double>::infinity();
  for (const TunedShape& one : shapes) {
    if (one.key.kernel != key.kernel || one.key.form != key.form) continue;
    const BatchSize size = one.key.size;
    const double distance = apart(size.frames, key.size.frames) + apart(size.frame.rows, key.size.frame.rows) +
                            apart(size.frame.cols, key.size.frame.cols);
    if (distance < least) least = distance, found = one.shape;
  }
  return found;
}

bool detail::TuningFile::has(const std::string& device) const {
  return std::ranges::count(devices, device, &TunedDevice::name) > 0;
}

const TunedDevice& detail::TuningFile::of(const std::string& device) const {
  if (has(device)) return *std::ranges::find(devices, device, &TunedDevice::name);
  std::vector<std::string> names(devices.size());
  std::ranges::transform(devices, names.begin(), &TunedDevice::name);
  throw InputError(fmt::format("the tuning file is for another device: '{}', not '{}'. 'amasia tune' makes one",
                               abridged(join(names, "' or '")), device));
}

Tuning tuning_with(const std::string& device, const ShapeKey& key, const WorkShape& shape) {
  return std::make_shared<detail::TuningFile>(detail::TuningFile{{{.name = device, .shapes = {{key, shape}}}}});
}

}  // namespace amasia

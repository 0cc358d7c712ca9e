// docs/tuning.md describes each field. Every later release must read what this one writes.

#include "harness/records/tuning_json.hpp"

#include "build_info.hpp"
#include "files/whole_file.hpp"
#include "harness/records/json_fields.hpp"

namespace amasia {
namespace {

Json write_tuned_shape(const TunedShape& one) {
  const auto& [kernel, form, size] = one.key;
  return {{"kernel", kernel},
          {"form", form},
          {"batch", size.frames},
          {"rows", size.frame.rows},
          {"cols", size.frame.cols},
          {"shape", one.shape ? Json{{"code", one.shape->code()}, {"values", one.shape->values}} : Json()},
          {"case", one.case_label},
          {"default_seconds", one.default_seconds},
          {"seconds", one.seconds}};
}

int read_whole_number(const Json& json) {
  if (!json.is_number_integer()) throw InputError(json.dump() + " is not a whole number");
  return as<int>(json);
}

WorkShape read_work_shape(const Json& json) {
  WorkShape shape{is_cpu_code(required(json, "code", kText))};
  required(json, "values", [&](const Json& values) {
    if (!values.is_object()) throw InputError("it must be an object");
    for (const auto& item : values.items())
      shape.values[item.key()] = inside(item.key(), [&] { return read_whole_number(item.value()); });
  });
  return shape;
}

TunedShape read_tuned_shape(const Json& json) {
  const auto count = [&](const char* name) {
    return static_cast<std::size_t>(required(json, name, read_whole_number));
  };
  TunedShape one{{required(json, "kernel", kText),
                  required(json, "form", kText),
                  {count("batch"), {count("rows"), count("cols")}}}};
  check_batch_size(one.key.size);
  required(json, "shape", [&](const Json& shape) {
    if (!shape.is_null()) one.shape = read_work_shape(shape);
  });
  optional(json, "case", one.case_label);
  optional(json, "default_seconds", one.default_seconds);
  optional(json, "seconds", one.seconds);
  return one;
}

TunedDevice read_tuned_device(const Json& json) {
  TunedDevice device{.name = required(json, "name", kText),
                     .shapes = required(json, "shapes", list_of(read_tuned_shape))};
  optional(json, "driver", device.driver);
  optional(json, "portable", device.was_portable);
  return device;
}

}  // namespace

std::string to_json(const detail::TuningFile& file) {
  Json devices = Json::array();
  for (const TunedDevice& device : file.devices) {
    Json shapes = Json::array();
    for (const TunedShape& one : device.shapes) shapes.push_back(write_tuned_shape(one));
    devices.push_back(
        {{"name", device.name}, {"driver", device.driver}, {"portable", device.was_portable}, {"shapes", shapes}});
  }
  return dump({{"tuning_format", kTuningFormat}, {"version", build::kVersion}, {"devices", devices}}) + "\n";
}

Tuning parse_tuning(std::string_view text, const std::string& name) try {
  const Json json = parse_json(text);
  if (const int format = required(json, "tuning_format", read_whole_number); format != kTuningFormat) {
    throw InputError(fmt::format("its format is {}, and this release reads format {}{}", format, kTuningFormat,
                                 format > kTuningFormat ? ": it needs a newer one" : ""));
  }
  detail::TuningFile file{required(json, "devices", list_of(read_tuned_device))};
  if (file.devices.empty()) throw InputError("it has no devices");
  return std::make_shared<detail::TuningFile>(std::move(file));
} catch (const InputError& error) {
  throw InputError(fmt::format("'{}' is not a tuning file that can be read: {}", name, cause_of(error)));
}

Tuning read_tuning(const std::filesystem::path& path) { return parse_tuning(read_file(path), path.string()); }

}  // namespace amasia

#pragma once

#include <string>
#include <string_view>

#include "amasia/tuning_file.hpp"
#include "core/planning/work_shapes.hpp"

namespace amasia {

inline constexpr int kTuningFormat = 1;

std::string to_json(const detail::TuningFile& file);
/// `name` stands for the file in the message of an InputError.
Tuning parse_tuning(std::string_view text, const std::string& name);

}  // namespace amasia

// JSON whose objects keep their order, read and built in time that grows only with its size.

#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "amasia/error.hpp"

namespace amasia {

/// Each look-up of a name searches the whole object, so never make one for every member.
using Json = nlohmann::ordered_json;
using JsonMembers = std::vector<std::pair<std::string, Json>>;

/// A name that is repeated keeps its first place and its last value.
Json object_of(JsonMembers members);

/// Throws InputError, with the cause.
Json parse_json(std::string_view text);

inline std::string dump(const Json& json) { return json.dump(1, ' ', false, Json::error_handler_t::replace); }

/// An error's message, short, and without the library's "[json.exception.parse_error.101]".
std::string cause_of(const std::exception& error);

}  // namespace amasia

#pragma once

#include <string>
#include <string_view>

namespace amasia {

std::string base64(std::string_view bytes);

}  // namespace amasia

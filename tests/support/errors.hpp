#pragma once

#include <gmock/gmock.h>

#include <string>

#include "amasia/error.hpp"

namespace amasia::test {

/// Matches a function that throws InputError with `cause` in its message.
inline auto refuses(const std::string& cause) { return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)); }

}  // namespace amasia::test

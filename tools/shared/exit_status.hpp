#pragma once

#include <functional>
#include <string_view>

namespace amasia {

inline constexpr int kDone = 0;
inline constexpr int kWrongResult = 1;
inline constexpr int kSlower = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kDeviceFailed = 3;
inline constexpr int kInterrupted = 130;

/// Runs a program's body, and turns an exception into a message and an exit status.
int guarded_main(std::string_view program, const std::function<int()>& body);

}  // namespace amasia

#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace amasia {

inline constexpr int kDone = 0;
inline constexpr int kWrongResult = 1;
inline constexpr int kSlower = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kDeviceFailed = 3;
inline constexpr int kInconclusive = 4;
inline constexpr int kInterrupted = 130;

/// Runs a program's body, and turns any failure into a message and an exit status: an exception, a library's call of
/// exit(), or standard output that could not be written.
int guarded_main(std::string_view program, const std::function<int()>& body);

/// Prints on standard error. A run must not end because its progress cannot be shown.
void remark(const std::string& text);

}  // namespace amasia

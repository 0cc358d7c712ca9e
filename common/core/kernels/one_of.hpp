#pragma once

#include <concepts>

namespace amasia {

/// For code that has a way for each of some sample types. Another type then fails to compile, and takes no one's way.
template <class T, class... Known>
concept OneOf = (std::same_as<T, Known> || ...);

}  // namespace amasia

#pragma once

#include <functional>
#include <string_view>

#include "files/tiff/handle.hpp"

namespace amasia {

/// Gets the file at one of its directories, and returns whether to go on.
using VisitDirectory = std::function<bool(TiffHandle&)>;

/// Goes through a file's pages in order: the directories that are not previews, pyramid levels or masks. In a file
/// with nothing else, they are those that are like the first.
void for_each_page(std::string_view file, const VisitDirectory& visit);

}  // namespace amasia

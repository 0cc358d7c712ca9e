#pragma once

#include <span>
#include <string_view>

namespace amasia {

/// A text file that amasia_embed() in cmake/Embed.cmake compiled into the program.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace amasia

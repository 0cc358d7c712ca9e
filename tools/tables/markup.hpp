#pragma once

#include <string>
#include <string_view>

#include "tools/tables/table.hpp"

namespace amasia {

/// Text that stays text in HTML and SVG, between tags or in a quoted attribute.
std::string escape_xml(std::string_view text);
/// Text that stays text in Markdown, in a table's cell too.
std::string escape_markdown(std::string_view text);

std::string to_html(const Table& table);
std::string to_markdown(const Table& table);

}  // namespace amasia

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/tables/table.hpp"

namespace amasia {

/// Text that stays text in LaTeX, after kLatexDefinitions.
std::string escape_latex(std::string_view text);

/// pdfLaTeX stops at a character that it has not been taught, so this prints its number instead.
inline constexpr std::string_view kLatexDefinitions = R"(\DeclareRobustCommand\AmasiaChar[2]{%
  \ifdefined\Umathcode#2\else\ifcsname u8:\detokenize{#2}\endcsname#2\else{[U+#1]}\fi\fi}
)";

/// Floats with booktabs' rules: as many as it takes for each to fit a page of the class `article`.
std::vector<std::string> to_latex(const Table& table);

}  // namespace amasia

#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/text/embedded.hpp"
#include "tools/report/figures.hpp"
#include "tools/report/joining.hpp"
#include "tools/tables/table.hpp"

namespace amasia {

/// What a report says, in plain text apart from its figures, before it becomes a page.
struct Report {
  struct Section {
    std::string title;
    std::string introduction;
    std::vector<Figure> figures{};
    std::vector<Table> tables{};
    std::vector<Thumbnails> thumbnails{};
  };

  std::string subject;
  std::string verdict;
  bool is_sound = false;  ///< nothing is wrong, failed, unverified, starved or cut short
  std::vector<std::string> cautions{};
  std::vector<Section> sections{};
};

/// Several records are told apart by their labels, or else by letters.
Report make_report(const std::vector<NamedRecord>& records);

/// One page that needs no other file and no script.
std::string to_html(const Report& report);
/// The text and the tables.
std::string to_markdown(const Report& report);

/// The tables, as a file that compiles by itself and inside a paper alike.
std::string to_latex(const Report& report);

/// The page's style sheet, embedded at build time.
std::span<const EmbeddedFile> report_styles();

}  // namespace amasia

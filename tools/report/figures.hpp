#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/report/charts.hpp"
#include "tools/tables/groups.hpp"

namespace amasia {

struct Figure {
  std::string name;  ///< fit to be a file's, without the extension
  std::string svg;
  bool is_wide = false;
  // For a page on which several line charts can share their legend.
  Legend legend{};
  std::string without_legend{};
};

/// "4.9 us" becomes "4.9 µs". A terminal's tables keep to ASCII.
std::string with_micro_sign(std::string amount);

/// The charts of a record. A variant on a target has the same look in all of them.
class Figures {
 public:
  explicit Figures(const Record& record);

  /// For each series, the rows of the largest size that the most targets ran, and of other sizes for the targets that
  /// did not. Of a thread sweep, only its most threads.
  [[nodiscard]] const std::vector<Rows>& showcases() const { return showcases_; }

  /// Every case on every target.
  [[nodiscard]] std::vector<Figure> overview() const;
  /// Against the size, where there are several.
  [[nodiscard]] std::vector<Figure> throughput() const;
  /// For each target, its cases that count floats under its two roofs.
  [[nodiscard]] std::vector<Figure> roofs() const;
  [[nodiscard]] std::vector<Figure> roofline() const;
  [[nodiscard]] std::vector<Figure> stages() const;
  [[nodiscard]] std::vector<Figure> scaling() const;
  [[nodiscard]] std::vector<Figure> energy() const;

 private:
  [[nodiscard]] Look look_of(const Result& row) const;
  [[nodiscard]] Legend legend_of(const Rows& rows) const;

  Rows all_;
  Rows shown_;
  std::map<std::pair<Target, std::string>, std::size_t> numbers_;  ///< of each variant's look on each target
  std::vector<Rows> showcases_;
};

}  // namespace amasia

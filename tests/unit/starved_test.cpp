// A starved row keeps its time, but nothing is set against it.

#include <gmock/gmock.h>

#include "tests/support/results.hpp"
#include "tools/report/report.hpp"
#include "tools/suite/sharing.hpp"
#include "tools/tables/ranking_tables.hpp"
#include "tools/tables/result_tables.hpp"
#include "tools/tables/study_tables.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Result starved(Result row) {
  row.waiting_threads = 0.5;
  return row;
}

TEST(StarvedRows, HaveNoSpeedUpAndGiveNone) {
  const auto speed_ups = [](Result baseline, const Result& other) {
    baseline.variant = kBaselineVariant;
    const Table table = time_table(from_json(to_json({.results = {baseline, other}})));
    return table.rows.at(1).at(7) + " " + table.rows.at(2).at(7);
  };
  EXPECT_EQ(speed_ups(timed_row(8, 2, 6), timed_row(8, 2, 2)), "1.00x 3.00x");
  EXPECT_EQ(speed_ups(timed_row(8, 2, 6), starved(timed_row(8, 2, 2))), "1.00x -");
  EXPECT_EQ(speed_ups(starved(timed_row(8, 2, 6)), timed_row(8, 2, 2)), "- -");
}

TEST(StarvedRows, AreNeverTheFastest) {
  EXPECT_EQ(fastest_table({.results = {starved(timed_row(8, 2, 1)), timed_row(8, 0, 5)}}).rows.at(0).at(1),
            "cuda:0 tuned");
  EXPECT_THAT(fastest_table({.results = {starved(timed_row(8, 2, 1))}}).rows.at(0),
              ElementsAre("-", "-", "-", "-", "sobel 8x8"));
}

TEST(StarvedRows, AreNoPartOfScaling) {
  const Table table =
      scaling_table({.results = {starved(timed_row(8, 1, 99)), timed_row(8, 2, 8), timed_row(8, 4, 4)}});
  EXPECT_THAT(table.rows.at(1), ElementsAre("openmp x1", "tuned", "99.0 s", "starved"));
  EXPECT_THAT(table.rows.at(3), ElementsAre("openmp x4", "tuned", "4.00 s", "2.00x", "100%"));
}

TEST(StarvedRows, LoseNoDuelAndRateNoDevice) {
  Record record{.results = {timed_row(8, 0, 1), timed_row(8, 2, 2), timed_row(9, 0, 1), timed_row(9, 2, 2)}};
  record.results.emplace_back(timed_row(9, 4, 3)).device = "another CPU";
  EXPECT_FALSE(crossover_table(record).rows.empty());
  EXPECT_FALSE(portability_table(record).rows.empty());
  record.results.back() = starved(record.results.back());
  EXPECT_THAT(crossover_table(record).rows, testing::IsEmpty());
  EXPECT_THAT(portability_table(record).rows, testing::IsEmpty());
}

TEST(StarvedRows, MakeNoOtherRankAnOutlier) {
  std::vector rows = {timed_row(8, 2, 1), starved(timed_row(8, 2, 9)), starved(timed_row(8, 2, 9))};
  for (int rank = 0; Result& row : rows) row.target.place.rank = rank++;
  flag_outliers(rows);
  EXPECT_FALSE(rows[0].outlier);
}

TEST(StarvedRows, AreInTheReportsBannerAndInNoRatioOfIt) {
  Record record{.results = {timed_row(8, 2, 1324), timed_row(8, 1, 1), timed_row(8, 0, 1)}};
  EXPECT_THAT(to_markdown(make_report({{"a.json", record}})), HasSubstr("1324x"));
  record.results[0] = starved(record.results[0]);
  const Report report = make_report({{"a.json", record}});
  EXPECT_FALSE(report.is_sound);
  for (const std::string& page : {to_html(report), to_markdown(report), to_latex(report)}) {
    EXPECT_THAT(page,
                testing::AllOf(HasSubstr("1 of 3 times are starved"), HasSubstr("rank or score"),
                               testing::Not(testing::AnyOf(HasSubstr("1324x"), HasSubstr("speed-up over the f")))));
  }
}

}  // namespace
}  // namespace amasia::test

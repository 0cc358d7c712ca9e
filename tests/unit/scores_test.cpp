#include "tools/tables/scores.hpp"

#include <gmock/gmock.h>

#include "tests/support/results.hpp"
#include "tools/report/report.hpp"
#include "tools/suite/schedule.hpp"
#include "tools/tables/ranking_tables.hpp"
#include "tools/tables/result_tables.hpp"
#include "tools/tables/stream_tables.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

/// A preset's rows on one target, with a launch at each of those rates in pixels a second.
std::vector<Result> rows_at_rates(const std::string& preset, int threads, const Samples& rates) {
  std::vector<Result> rows;
  for (const Case& task : make_schedule(RunOptions({{"preset", preset}})).cases) {
    Samples seconds = rates;
    for (double& own : seconds) own = static_cast<double>(task.key().batch_size().pixels()) / own;
    Result& row = rows.emplace_back(launched_row(1, threads, seconds));
    row.key = task.key();
    row.input = task.source.description();
    row.cache = "cold";
  }
  return rows;
}

TEST(Scores, ComeWithEveryPreset) {
  const auto sets_of = [](const std::string& preset) {
    std::string names;
    for (const Facts& score : score_facts({.results = rows_at_rates(preset, 0, {1e9})}))
      names += text_of(score, "set") + " ";
    return names;
  };
  EXPECT_EQ(sets_of("quick"), "small-1 small-2 small-3 ");
  EXPECT_EQ(sets_of("standard"), "medium-1 medium-2 medium-3 ");
  EXPECT_EQ(sets_of("full"), "medium-1 large-1 medium-2 large-2 medium-3 large-3 ");
  EXPECT_EQ(sets_of("frames"), "frames-1 frames-2 frames-3 ");
}

// The logarithms of 1, 2 and 4 have the deviation ln 2, and t is 4.303 for two degrees of freedom.
TEST(Scores, AreGeometricMeansThatRankBothWays) {
  Record record{.results = rows_at_rates("quick", 2, {1e9})};
  for (Result row : rows_at_rates("quick", 0, {1e9, 2e9, 4e9})) {
    for (double& seconds : row.end_to_end_medians) seconds *= row.key.algorithm == "canny" ? 4096 : 1;
    record.results.push_back(row);
  }
  std::erase_if(record.results, [](const Result& row) { return row.key.algorithm == "label"; });
  EXPECT_THAT(score_table(record).rows,
              ElementsAre(ElementsAre("small-1"),
                          ElementsAre("cuda:0", "tuned", "2.00", "0.357 to 11.2", "1", "0.500", "0.0894 to 2.80", "2"),
                          ElementsAre("openmp x2", "tuned", testing::StartsWith("1.00"), "one launch", "2",
                                      testing::StartsWith("1.00"), "one launch", "1")));
}

TEST(Scores, CountTheNewerAlgorithmsInTheLaterSetsAlone) {
  Record record{.results = rows_at_rates("quick", 0, {1e9})};
  for (Result& row : record.results) {
    const auto is = [&](auto... names) { return ((row.key.algorithm == names) || ...); };
    const int slowdown = (is("median", "bilateral", "label") ? 8 : 1) * (is("morphology", "otsu", "cells") ? 32 : 1);
    for (Samples* times : {&row.compute, &row.compute_medians}) {
      for (double& seconds : *times) seconds *= slowdown;
    }
  }
  const std::vector<Score> scores = scores_of(record);
  ASSERT_EQ(scores.size(), 3);
  EXPECT_NEAR(scores[0].compute.pixels_per_second, 1e9, 1e6);
  EXPECT_NEAR(scores[1].compute.pixels_per_second, 0.5e9, 1e6) << "three of nine cases take eight times as long";
  EXPECT_NEAR(scores[2].compute.pixels_per_second, 0.25e9, 1e6) << "three more take 32 times as long";
}

TEST(Scores, NeedEveryCaseVerifiedAsTheSetDefinesIt) {
  const std::initializer_list<void (*)(Result&)> changes = {
      [](Result& row) { row.status = Status::unverified; }, [](Result& row) { row.input = "photo.png"; },
      [](Result& row) { row.waiting_threads = 0.5; }, [](Result& row) { row.cache = "warm"; },
      [](Result& row) { row.key.layout = Packing::packed; }};
  for (const auto change : changes) {
    Record record{.results = rows_at_rates("quick", 0, {1e9})};
    change(record.results.front());
    EXPECT_THAT(scores_of(record), testing::IsEmpty());
  }
}

TEST(Scores, StayInAReportBesideARunOnAnotherInput) {
  const Record generated{.results = rows_at_rates("quick", 0, {1e9})};
  Record photograph = generated;
  for (Result& row : photograph.results) row.input = "photo.png";
  const Report report = make_report({{"a.json", generated}, {"b.json", photograph}});
  EXPECT_THAT(report.sections.at(0).tables.at(1).rows,
              ElementsAre(ElementsAre("small-1"), testing::Contains("A cuda:0"), ElementsAre("small-2"),
                          testing::Contains("A cuda:0"), ElementsAre("small-3"), testing::Contains("A cuda:0")));
}

TEST(ACpuWins, OnlyAgainstTheGpusQuickestWay) {
  Record record{.results = {timed_row(8, 2, 5), timed_row(8, 0, 1)}};
  record.results[1].end_to_end = {9};
  EXPECT_THAT(cpu_wins_table(record).rows,
              ElementsAre(ElementsAre("openmp x2 tuned", "5.00 s", "cuda:0 tuned", "9.00 s", "sobel 8x8")));
  record.results[1].streamed = {4};
  EXPECT_THAT(cpu_wins_table(record).rows, testing::IsEmpty());
}

TEST(ALinksLimit, HasBothWaysAtOnceUnlessThatIsSlower) {
  EXPECT_DOUBLE_EQ((Link{10, 20, 0, 8}.least_seconds(100, 40)), 40.0 / 8 + 60.0 / 10);
  EXPECT_DOUBLE_EQ((Link{10, 20, 0, 2}.least_seconds(100, 40)), 100.0 / 10 + 40.0 / 20);
}

TEST(Fastest, MayBeAnotherTargetWithTransfers) {
  Record record{.results = {timed_row(8, 2, 5), timed_row(8, 0, 1), timed_row(8, 4, 0.1)}};
  record.results[1].end_to_end = {9};
  record.results[2].status = Status::unverified;
  EXPECT_THAT(fastest_table(record).rows,
              ElementsAre(ElementsAre("1.00 s", "cuda:0 tuned", "5.00 s", "openmp x2 tuned", "sobel 8x8")));
}

TEST(Portability, IsAHarmonicMeanAndZeroWhereADeviceFails) {
  const auto at = [](std::size_t side, const char* device, double fraction) {
    Result row = timed_row(side, 0, 2.0 * static_cast<double>(side * side) / 1e6 / fraction);
    row.device = device;
    return row;
  };
  Record record{.results = {at(8, "a", 0.25), at(8, "b", 1.3), at(9, "a", 0.5), timed_row(8, 2, 1)}};
  EXPECT_THAT(portability_table(record).header, ElementsAre("case", "cuda tuned"));
  EXPECT_THAT(portability_table(record).rows,
              ElementsAre(ElementsAre("sobel 8x8", "0.400"), ElementsAre("geometric mean", "0.400")));
  record.results.emplace_back(at(9, "b", 1)).status = Status::wrong;
  EXPECT_THAT(portability_table(record).rows.at(1), ElementsAre("sobel 9x9", "0.000"));
}

TEST(Rooflines, AboveOneAreExplainedInPlace) {
  EXPECT_THAT(time_table({.results = {timed_row(8, 0, 1)}}).notes, testing::IsEmpty());
  const Table table = time_table({.results = {timed_row(8, 0, 1e-4)}});
  EXPECT_EQ(table.rows.at(1).back(), "verified *");
  EXPECT_THAT(to_terminal(table), testing::HasSubstr("* The roofline fraction is above 1, since"));
}

}  // namespace
}  // namespace amasia::test

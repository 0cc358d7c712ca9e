#include <gmock/gmock.h>

#include "tests/support/results.hpp"
#include "tools/tables/bound_tables.hpp"

namespace amasia::test {
namespace {

/// It takes a second, and each of its ceilings is 100.
Result row_with_work(const Amounts& work) {
  Result row = timed_row(8, 0, 1);
  for (const Resource& resource : kResources) row.ceilings.emplace(resource.name, 100);
  row.work = work;
  return row;
}

TEST(Bounds, AreTheNearestCeilingThatTheRowHasNotLeftBehind) {
  EXPECT_EQ(describe_bound(row_with_work({{"memory", 40}, {"float", 90}})), "float 0.90");
  EXPECT_EQ(describe_bound(row_with_work({{"memory", 110}, {"cache", 50}})), "memory 1.10");
  EXPECT_EQ(describe_bound(row_with_work({{"memory", 200}, {"cache", 50}})), "cache 0.50");
  EXPECT_EQ(describe_bound(row_with_work({{"memory", 30}, {"launch", 2}})), "unexplained");
  EXPECT_EQ(describe_bound(timed_row(8, 0, 1)), "-");
}

TEST(Bounds, AndTheirCeilingsSurviveAFile) {
  const Result row = row_with_work({{"min_max", 75}, {"of a later release", 1}});
  const Result read = from_json(to_json({.results = {row}})).results.at(0);
  EXPECT_EQ(read.work, row.work);
  EXPECT_EQ(read.ceilings, row.ceilings);
  EXPECT_EQ(describe_bound(read), "min_max 0.75");
}

TEST(Stages, AreMediansOfTheLaunches) {
  const Result row = from_json(to_json({.results = {launched_row(8, 0, {9, 1, 2})}})).results.at(0);
  EXPECT_EQ(row.stages.at(1).seconds, 2);
  EXPECT_EQ(with_launch(with_launch(row, timed_row(8, 0, 7)), timed_row(8, 0, 8)).stages.at(1).seconds, 7);
}

}  // namespace
}  // namespace amasia::test

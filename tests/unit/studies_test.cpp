#include <gmock/gmock.h>

#include <cstdlib>

#include "harness/records/flags.hpp"
#include "tests/support/results.hpp"
#include "tools/suite/sharing.hpp"
#include "tools/suite/topology.hpp"
#include "tools/tables/study_tables.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

TEST(Scaling, IsOverTheFewestThreads) {
  const Table table = scaling_table({.results = {timed_row(8, 8, 4), timed_row(8, 2, 12), timed_row(8, 0, 1)}});
  ASSERT_EQ(table.rows.size(), 3);
  EXPECT_THAT(table.rows[2], ElementsAre("openmp x8", "tuned", "4.00 s", "3.00x", "75%"));
}

TEST(Crossover, IsWhereTheGpuStaysAheadWithTransfersCounted) {
  const auto crossover = [](std::initializer_list<double> gpu_seconds) {
    Record record;
    for (std::size_t side = 10; const double seconds : gpu_seconds) {
      record.results.insert(record.results.end(),
                            {timed_row(side, 1, 9), timed_row(side, 4, 2), timed_row(side, 0, 0.1)});
      record.results.back().end_to_end = {seconds};
      side += 10;
    }
    return crossover_table(record).rows.at(1).back();
  };
  EXPECT_EQ(crossover({1, 3, 1, 1}), "from 30x30; slower at 20x20");
  EXPECT_EQ(crossover({1, 1}), "from 10x10, the smallest run");
  EXPECT_EQ(crossover({1, 3}), "slower at 20x20");
}

TEST(Ranks, DivideTheCoresThatTheyShare) {
  const std::vector<std::string> five = {"0", "1", "2", "3", "4"};
  const std::vector<Claim> ranks = {{"a", five}, {"b", five}, {"a", five}, {"a", {"9"}}, {"a", {"9"}}};
  EXPECT_THAT(own_cores(ranks, 0), ElementsAre("0", "1"));
  EXPECT_EQ(own_cores(ranks, 1), five);
  EXPECT_THAT(own_cores(ranks, 2), ElementsAre("2", "3", "4"));
  EXPECT_THAT(own_cores(ranks, 3), ElementsAre("9"));
  EXPECT_THAT(own_cores(ranks, 4), ElementsAre("9"));
}

#ifdef AMASIA_HAS_HWLOC
TEST(Ranks, GetWholeCoresOfOneSocket) {
  // As on many servers, the numbers alternate between the sockets, and each core's second thread comes last.
  setenv("HWLOC_SYNTHETIC", "package:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)", 1);
  const Claim all{"a", physical_cores({0, 1, 2, 3, 4, 5, 6, 7})};
  const std::vector<std::string> some = physical_cores({1, 2, 5, 9});
  unsetenv("HWLOC_SYNTHETIC");
  EXPECT_THAT(own_cores({all, all}, 0), ElementsAre("0,4", "2,6"));
  EXPECT_THAT(own_cores({all, all}, 1), ElementsAre("1,5", "3,7"));
  EXPECT_THAT(some, ElementsAre("2", "1,5", "9"));
}
#endif

TEST(Ranks, NeverShareAGpu) {
  const std::vector<Claim> ranks = {
      {"a", {"x", "y"}}, {"b", {"x"}}, {"a", {"x", "y"}}, {"a", {"x", "y"}}, {"a", {"z"}}};
  std::vector<std::string> gpus(ranks.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) gpus[rank] = own_gpu(ranks, rank);
  EXPECT_THAT(gpus, ElementsAre("x", "x", "y", "", "z"));
}

TEST(Ranks, AreOutliersOnlyAmongTheirOwnKind) {
  std::vector<Result> rows;
  for (const double seconds : {1.0, 1.1, 1.5, 1.05, 9.0}) {
    rows.push_back(timed_row(8, 0, seconds));
    rows.back().target.place.rank = static_cast<int>(rows.size());
  }
  rows.back().device = "a slower model";
  flag_outliers(rows);
  EXPECT_EQ(std::ranges::count(rows, true, &Result::outlier), 1);
  EXPECT_THAT(flags_of(rows[2]), ElementsAre("outlier"));
}

}  // namespace
}  // namespace amasia::test

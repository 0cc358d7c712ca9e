#include <gmock/gmock.h>

#include "files/whole_file.hpp"
#include "harness/records/flags.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/suite/sharing.hpp"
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

TEST(Ranks, NeverSplitAPhysicalCore) {
  const ScratchFolder folder;
  for (int thread = 0; thread < 4; ++thread) {
    const std::filesystem::path topology = folder / ("cpu" + std::to_string(thread)) / "topology";
    create_directories(topology);
    write_file(topology / "thread_siblings_list", {thread % 2 == 0 ? "0,2\n" : "1,3\n"});
  }
  const Claim claim{"a", physical_cores({0, 1, 2, 3}, folder / "")};
  EXPECT_THAT(own_cores({claim, claim}, 1), ElementsAre("1,3"));
  EXPECT_THAT(physical_cores({1, 2, 3, 8, 9}, folder / ""), ElementsAre("1,3", "2", "8", "9"));
}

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

#include <gmock/gmock.h>

#include "harness/records/flags.hpp"
#include "tests/support/results.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

TEST(Launches, PoolTheirSamplesAndKeepTheirOwnMediansAndCopies) {
  Result row = timed_row(8, 0, 1);
  for (const double seconds : {4.0, 2.0}) {
    Result next = timed_row(8, 0, seconds);
    next.copy_bytes_per_second = 64 / seconds;
    next.shared_gpu = seconds == 4;
    row = from_json(to_json({.results = {with_launch(row, next)}})).results.at(0);
  }
  EXPECT_EQ(row.compute.size(), 9);
  EXPECT_THAT(launch_medians(row), ElementsAre(1, 4, 2));
  EXPECT_THAT(launch_medians(row, kEndToEnd), ElementsAre(1, 4, 2));
  EXPECT_THAT(launch_copy_rates(row), ElementsAre(1e6, 16, 32));
  EXPECT_EQ(row.roofline_fraction(), 128.0 / 2 / 32);
  EXPECT_THAT(flags_of(row), ElementsAre("noisy", "shared"));
}

TEST(Launches, OnOtherThreadsFailTheRow) {
  const Result row = with_launch(launched_row(8, 4, {1, 1}), timed_row(8, 2, 1));
  EXPECT_EQ(row.status, Status::failed);
  EXPECT_EQ(row.message, "in launch 3, it ran on openmp x2");
  EXPECT_FALSE(row.is_timed());
}

}  // namespace
}  // namespace amasia::test

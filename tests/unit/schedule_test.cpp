#include "tools/suite/schedule.hpp"

#include <gmock/gmock.h>

#include <set>

#include "tests/support/results.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/suite/presets.hpp"
#include "tools/suite/result_folder.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels(const Arguments& settings) {
  std::vector<std::string> all;
  for (const Case& task : make_schedule(RunOptions(settings)).cases) all.push_back(task.key().label());
  return all;
}

TEST(Presets, EachHaveEveryAlgorithm) {
  for (const std::string& preset : preset_names()) {
    std::set<const Algorithm*> found;
    for (const Case& task : make_schedule(RunOptions({{"preset", preset}})).cases) found.insert(task.algorithm);
    EXPECT_EQ(found.size(), algorithms().size()) << preset;
  }
}

TEST(Presets, FramesIsFourPackedBatches) {
  EXPECT_THAT(labels({{"preset", "frames"}, {"algorithms", "srad"}}),
              ElementsAre("srad 256x1080x1920, packed, iterations 20", "srad 256x768x1366, packed, iterations 20",
                          "srad 1024x512x512, packed, iterations 20", "srad 1024x502x458, packed, iterations 20"));
}

TEST(Presets, HaveFiveLaunchesButForQuick) {
  for (const std::string& preset : preset_names()) {
    EXPECT_EQ(make_schedule(RunOptions({{"preset", preset}})).launches, preset == "quick" ? 1 : 5);
    EXPECT_EQ(make_schedule(RunOptions({{"preset", preset}, {"launches", "3"}})).launches, 3);
  }
}

TEST(Presets, GiveWayToTheOptions) {
  EXPECT_THAT(labels({{"algorithms", "sobel"}}), ElementsAre("sobel 1024x1024", "sobel 16x67x93, packed"));
  EXPECT_THAT(labels({{"algorithms", "sobel"}, {"sizes", "8,2x3x4"}}), ElementsAre("sobel 8x8", "sobel 2x3x4"));
  EXPECT_THAT(labels({{"algorithms", "sobel"}, {"sizes", "8,2x8x8"}, {"batch", "5"}, {"layout", "packed"}}),
              ElementsAre("sobel 5x8x8, packed"));
}

TEST(ResultFolders, AreNotSavedAfterEveryRowOfALongRun) {
  const ScratchFolder scratch;
  ResultFolder folder({.out = scratch / "out"});
  folder.prepare("");
  const Record record{.results = std::vector(300, timed_row(8, 0, 1))};
  int saves = 0;
  for (int row = 0; row < 50; ++row) saves += folder.save_if_due(record) ? 1 : 0;
  EXPECT_THAT(saves, testing::AllOf(testing::Ge(1), testing::Le(5)));
}

}  // namespace
}  // namespace amasia::test

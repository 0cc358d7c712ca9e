#include "harness/running/cores.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "files/whole_file.hpp"
#include "tests/support/scratch_folder.hpp"

namespace amasia::test {
namespace {

TEST(Cores, AreDividedEvenlyAndSharedOnlyIfTheyMustBe) {
  const ScratchFolder folder;
  for (std::size_t count = 1; count < 12; ++count) {
    Cores all(count);
    std::iota(all.begin(), all.end(), 5);
    for (std::size_t threads = 1; threads < 14; ++threads) {
      Cores used;
      for (const Cores& share : divide_cores(all, threads, folder / "none")) {
        EXPECT_THAT(share.size(), testing::AllOf(testing::Ge(1), testing::AnyOf(count / threads, count / threads + 1)));
        used.insert(used.end(), share.begin(), share.end());
      }
      EXPECT_EQ(used.size(), std::max(count, threads));
      used.erase(std::ranges::unique(used).begin(), used.end());
      EXPECT_EQ(used, all);
    }
  }
}

TEST(Cores, StayWithTheirSocketAndTheirSibling) {
  // As on many servers, the numbers alternate between the sockets, and each core's second thread comes last.
  const ScratchFolder folder;
  const Cores all = {0, 1, 2, 3, 4, 5, 6, 7};
  for (const std::size_t core : all) {
    const std::filesystem::path topology = folder / ("cpu" + std::to_string(core) + "/topology");
    create_directories(topology);
    write_file(topology / "physical_package_id", {std::to_string(core % 2)});
    write_file(topology / "thread_siblings_list", {std::to_string(core % 4), ",", std::to_string(core % 4 + 4)});
  }
  EXPECT_EQ(divide_cores(all, 2, folder / ""), (std::vector<Cores>{{0, 4, 2, 6}, {1, 5, 3, 7}}));
  EXPECT_EQ(divide_cores(all, 4, folder / ""), (std::vector<Cores>{{0, 4}, {2, 6}, {1, 5}, {3, 7}}));
}

}  // namespace
}  // namespace amasia::test

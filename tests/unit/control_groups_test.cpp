#include "core/host/control_groups.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <map>

#include "amasia/backends.hpp"
#include "files/whole_file.hpp"
#include "harness/running/quota.hpp"
#include "tests/support/scratch_folder.hpp"

namespace amasia::test {
namespace {

Grants grants_with(const std::map<std::string, std::string>& files) {
  const ScratchFolder root;
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    write_file(root / name, {text});
  }
  return read_grants(root / "");
}

TEST(ControlGroups, GrantTheLeastOfAllAboveTheProcess) {
  const Grants grants = grants_with({{"proc/self/cgroup", "0::/job/step:1\n"},
                                     {"sys/fs/cgroup/cpu.max", "max 100000\n"},
                                     {"sys/fs/cgroup/job/cpu.max", "150000 100000\n"},
                                     {"sys/fs/cgroup/job/memory.max", "9000\n"},
                                     {"sys/fs/cgroup/job/step:1/cpu.max", "400000 100000\n"},
                                     {"sys/fs/cgroup/job/step:1/memory.max", "7000\n"},
                                     {"sys/fs/cgroup/other/memory.max", "5\n"}});
  EXPECT_EQ(grants.cores, 1.5);
  EXPECT_EQ(grants.memory_bytes, 7000);
}

TEST(ControlGroups, OfTheFirstVersionHaveAFolderForEachController) {
  const Grants grants = grants_with({{"proc/self/cgroup", "4:memory:/job\n1:cpu,cpuacct:/job\n0::/\n"},
                                     {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                                     {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                                     {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "50000\n"},
                                     {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n"},
                                     {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000\n"}});
  EXPECT_EQ(grants.cores, 0.5);
  EXPECT_EQ(grants.memory_bytes, 7000);
  EXPECT_FALSE(grants_with({}).cores);
}

TEST(ControlGroups, CapOnlyTheDefaultNumberOfThreads) {
  unsetenv("OMP_NUM_THREADS");
  const Backend capped = within_quota(openmp::backend(), 1.9);
  EXPECT_EQ(capped.devices().at(0).threads, 1);
  EXPECT_EQ(capped.open({}, {}).info().threads, 1);
  EXPECT_EQ(capped.open({}, 3).info().threads, 3);
  EXPECT_EQ(within_quota(openmp::backend(), 1e6).open({}, {}).info().threads,
            openmp::backend().devices().at(0).threads);
}

}  // namespace
}  // namespace amasia::test

#include "files/output_file.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "files/whole_file.hpp"
#include "tests/support/scratch_folder.hpp"

namespace amasia::test {
namespace {

std::vector<std::string> names_in(const ScratchFolder& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "")) names.push_back(entry.path().filename());
  return names;
}

TEST(OutputFiles, ThatAreAbandonedLeaveNothing) {
  const ScratchFolder folder;
  write_file(folder / "a", {"old"});
  OutputFile(folder / "a").write("new");
  EXPECT_EQ(read_file(folder / "a"), "old");
  EXPECT_THAT(names_in(folder), testing::ElementsAre("a"));
}

TEST(OutputFiles, ThatASignalInterruptsLeaveNothing) {
  const ScratchFolder folder;
  write_file(folder / "a", {"old"});
  const pid_t child = fork();
  if (child == 0) {
    OutputFile file(folder / "a");
    file.write(std::string(1 << 20, 'n'));
    remove_unfinished_file();  // as the programs' handler does
    static_cast<void>(std::raise(SIGKILL));
  }
  ASSERT_EQ(waitpid(child, nullptr, 0), child);
  EXPECT_EQ(read_file(folder / "a"), "old");
  EXPECT_THAT(names_in(folder), testing::ElementsAre("a"));
}

}  // namespace
}  // namespace amasia::test

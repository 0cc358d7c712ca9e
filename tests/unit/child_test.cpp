#include "tools/suite/child.hpp"

#include <gmock/gmock.h>

namespace amasia::test {
namespace {

using testing::HasSubstr;

/// `say` sends a message, as a worker does.
Ending run_script(const std::string& script, double timeout_seconds = 60, const Listener& listener = {}) {
  return run_child({"/bin/sh", "-c", R"(say() { printf '%s\0' "$1" >&0; }; )" + script}, timeout_seconds, listener);
}

TEST(Children, AreTimedOutOnlyWhileTheVariantWorks) {
  std::string progress;
  const Ending slow = run_script("say P; say Shalf; sleep 1.5; say W; say Adone", 1,
                                 {.on_progress = [&](const std::string& line) { progress = line; }});
  EXPECT_EQ(slow.failure, "");
  EXPECT_EQ(slow.answer, "done");
  EXPECT_EQ(progress, "half");
  EXPECT_THAT(run_script("say P; say W; exec sleep 60", 0.1).failure, HasSubstr("hung"));
}

TEST(Children, AreNotBlamedForBeingStopped) {
  std::string progress;
  const Listener listener{.on_progress = [&](const std::string& line) { progress = line; }};
  EXPECT_EQ(run_script("(sleep 1.5; kill -CONT $$) & kill -STOP $$; say Adone", 1, listener).failure, "");
  EXPECT_THAT(progress, HasSubstr("a signal has stopped"));
}

TEST(Children, EndWithTheirCause) {
  EXPECT_EQ(run_script("echo why >&2; exit 3").failure, "exit status 3: why");
  EXPECT_EQ(run_script("true").failure, "it ended with no answer");
  EXPECT_THAT(run_script("kill -KILL $$").failure, HasSubstr("killed from outside"));
  EXPECT_THAT(run_script("kill -TERM $$").failure, HasSubstr("ended from outside"));
}

}  // namespace
}  // namespace amasia::test

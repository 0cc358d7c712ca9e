// What only the OpenMP backend has: the host's name, vector targets, and threads that may not be granted.

#include "amasia/openmp.hpp"

#include <hwy/targets.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "core/host/processor.hpp"
#include "harness/program/exit_status.hpp"
#include "openmp/runtime/team.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

std::string name_in(const std::string& cpuinfo) {
  std::istringstream text(cpuinfo);
  return cpu_name_in(text);
}

std::string arm_core(const std::string& maker, const std::string& part) {
  return "processor\t: 0\nCPU implementer\t: " + maker + "\nCPU architecture: 8\nCPU part\t: " + part + "\n\n";
}

TEST(EveryKindOfHostIsNamed, openmp) {
  EXPECT_EQ(name_in("cpu family\t: 25\nmodel\t\t: 1\nmodel name\t: AMD EPYC 7763\nflags\t:\n"), "AMD EPYC 7763");
  EXPECT_EQ(name_in("processor\t: 0\ncpu\t\t: POWER9\n"), "POWER9");
  EXPECT_EQ(name_in(arm_core("0x41", "0xd4f") + arm_core("0x41", "0xd4f")), "Arm Neoverse V2");
  EXPECT_EQ(name_in("model name\t: ARMv8 Processor rev 1 (v8l)\n" + arm_core("0x41", "0xd42")), "Arm Cortex-A78AE");
  EXPECT_EQ(name_in(arm_core("0x41", "0xd05") + arm_core("0x41", "0xd0b")), "Arm Cortex-A55 + Arm Cortex-A76");
  EXPECT_EQ(name_in(arm_core("0x61", "0x022")), "Apple part 0x022");
  EXPECT_EQ(name_in(arm_core("0x7f", "0xd03")), "Arm-compatible part 0xd03 of maker 0x7f");
  EXPECT_THAT(name_in(""), testing::MatchesRegex("[a-z0-9_]+ CPU"));
}

std::vector<pid_t> thread_ids(openmp::Team team) {
  std::vector<pid_t> ids(team.size());
  team.share(ids.size(), [&](openmp::Band band) { ids[band.index] = gettid(); });
  return ids;
}

TEST(SmallWorkEndsNoThread, openmp) {
  const openmp::Team team{7};
  const std::vector<pid_t> before = thread_ids(team);
  std::vector<std::size_t> ends(team.size());
  team.share(3, [&](openmp::Band band) { ends[band.index] = band.end; });
  EXPECT_THAT(ends, testing::ElementsAre(1, 2, 3, 0, 0, 0, 0));
  EXPECT_THAT(thread_ids(team), testing::UnorderedElementsAreArray(before));
}

TEST(ShortImagesEndNoThread, openmp) {
  const Device device = openmp::open(7);
  const std::vector<pid_t> before = thread_ids(openmp::Team{7});
  for (const std::size_t rows : {5UL, 17UL}) check_every_operation(device, Variant::tuned, Size{rows, 300});
  EXPECT_THAT(thread_ids(openmp::Team{7}), testing::UnorderedElementsAreArray(before));
}

TEST(AnInterruptionEndsEveryThreadAtOneBarrier, openmp) {
  for (const std::size_t bands : {1UL, 3UL, 7UL}) {
    openmp::Interruption interruption([] { return true; });
    const openmp::Heeding heeding(&interruption);
    std::vector<std::size_t> passed(bands);
    const auto for_ever = [&](openmp::Band band, openmp::Lockstep& lockstep) {
      while (lockstep.wait()) ++passed[band.index];
    };
    EXPECT_THROW(openmp::Team{7}.share_in_step(bands, for_ever), openmp::Interrupted);
    EXPECT_THAT(passed, testing::Each(passed.front()));
  }
}

void on_every_vector_target(const auto& check) {
  hwy::SetSupportedTargetsForTest(0);
  for (const std::int64_t vectors : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(vectors));
    hwy::SetSupportedTargetsForTest(vectors);
    check(openmp::open(1));
  }
  hwy::SetSupportedTargetsForTest(0);
}

// The kernels change their method where a row fills half a vector, one, or one and its borders.
TEST(EveryNarrowWidthIsRightOnEveryVectorTarget, openmp) {
  on_every_vector_target([](const Device& device) {
    for (std::size_t cols = 1; cols <= 131 && !HasFailure(); ++cols) {
      for (const auto place : {packed, ragged})
        check_every_operation(device, Variant::tuned, {2, {cols % 7 + 3, cols}}, place);
    }
  });
}

// Where a row's steps begin and end depends on its alignment, its width and the radius.
TEST(FloatDownsamplingIsRightAtEveryAlignment, openmp) {
  Random random(1);
  on_every_vector_target([&](const Device& device) {
    for (std::size_t i = 0; i < 80 && !HasFailure(); ++i) {
      const Downsample<float> operation{static_cast<int>(i / 16) + 1, random.pick({0.0, 0.3, 2.0, 5.5, 32.0})};
      SCOPED_TRACE(testing::Message() << "case " << i);
      const BatchSize size(
          1, {random.between(1, 19), random.one_in(4) ? random.between(1, 70) : random.between(256, 2200)});
      const std::size_t stride = random.one_in(4) ? 4096 : aligned(size).stride;
      const Placement from{.before = i % 16, .stride = stride, .frame_stride = size.frame.rows * stride};
      BatchCheck check(device, Variant::tuned, operation, size);
      check.run(unlike_frames<float>(size.frame, 1, 5 * i), {from, from}, packed(check.output_size()));
    }
  });
}

/// While it lives, every parallel region gets one thread, as it would inside a caller's own region.
class OneThreadOnly {
 public:
  OneThreadOnly() { omp_set_max_active_levels(0); }
  ~OneThreadOnly() { omp_set_max_active_levels(before_); }

 private:
  int before_ = omp_get_max_active_levels();
};

TEST(ADeviceGivesTheThreadsThatItWasGranted, openmp) {
  EXPECT_EQ(openmp::open(5).info().threads, 5);
  EXPECT_THAT([] { openmp::open(0); }, refuses("threads must be from 1"));
  const OneThreadOnly limit;
  EXPECT_EQ(openmp::open(5).info().threads, 1);
  EXPECT_EQ(openmp::devices().front().threads, 1);
}

TEST(PlansAreRightWithFewerThreadsThanTheyWereMadeFor, openmp) {
  const Device device = openmp::open(5);
  const OneThreadOnly limit;
  // Five frames go whole to a thread each, and two are split.
  for (const Variant variant : {Variant::plain, Variant::tuned})
    check_every_operation(device, variant, {7, {130, 131}});
}

// LLVM's OpenMP aborts instead, which nobody takes for a verdict.
#ifndef KMP_VERSION_MAJOR
TEST(ThreadsThatCannotStartAreNotTakenForAWrongResult, openmp) {
  // This style starts the program afresh, and OpenMP then reads the variable.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("OMP_STACKSIZE", "1000000G", 1);
  EXPECT_EXIT(guarded_main("program", [] { return openmp::open(2).info().index; }),
              testing::ExitedWithCode(kDeviceFailed), "Thread creation failed");
  unsetenv("OMP_STACKSIZE");
}
#endif

TEST(AForkedChildCanRunPlans, openmp) {
  const Device device = openmp::open(3);
  const Size size{64, 64};
  const Image<std::uint8_t> input = generate_noise(size, 1);
  const auto edges = [&] {
    Image<std::uint8_t> output(size);
    Plan(device, size, Sobel{}).run(openmp::view(device, input.view()), openmp::view(device, output.view()));
    return output;
  };
  const Image<std::uint8_t> expected = edges();
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    std::_Exit(std::memcmp(edges().data(), expected.data(), size.pixels()) == 0 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace amasia::test

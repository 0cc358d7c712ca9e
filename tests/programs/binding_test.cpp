#include "harness/running/cores.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

/// Runs programs on two of the cores, with no setting of the user's.
class Binding : public FaultySuite {
 protected:
  void SetUp() override {
    const Cores cores = allowed_cores();
    if (cores.size() < 2) GTEST_SKIP() << "there is only one core";
    const Cores ordered = divide_cores({cores.front(), cores.back()}, 1).front();
    first_ = std::to_string(ordered[0]);
    second_ = std::to_string(ordered[1]);
    both_ = std::to_string(cores.front()) + " " + std::to_string(cores.back());
    on_both_ = "env -u OMP_PROC_BIND -u OMP_PLACES -u GOMP_CPU_AFFINITY -u KMP_AFFINITY -u KMP_HW_SUBSET taskset -c " +
               first_ + "," + second_;
  }

  /// The cores of each thread in the last execution, such as "0|1 2|".
  [[nodiscard]] std::string noted() const {
    std::string text = read_file(folder_ / "cores");
    for (std::size_t end = 0; (end = text.find(" \n")) != std::string::npos;) text.replace(end, 2, "|");
    return text;
  }

  std::string cores_in(const std::string& command) {
    EXPECT_EQ(run("AMASIA_FAULT=cores " + on_both_ + " " + command + " --once --json r.json"), 0) << printed_;
    return noted();
  }

  [[nodiscard]] std::string recorded() const {
    return text_of(record("r.json").results.at(0).device_facts, "thread_binding");
  }

  std::string first_;
  std::string second_;
  std::string both_;
  std::string on_both_;
};

TEST_F(Binding, GivesEachThreadItsShareOfTheInheritedCores) {
  EXPECT_EQ(cores_in("faulty_sobel 9 9 2"), first_ + "|" + second_ + "|");
  EXPECT_EQ(recorded(), "divided");
  EXPECT_EQ(cores_in("faulty_sobel 9 9 1"), both_ + "|");
  EXPECT_EQ(cores_in("taskset -c " + second_ + " faulty_sobel 9 9 2"), second_ + "|" + second_ + "|");
}

TEST_F(Binding, HoldsInTheSuite) {
  ASSERT_EQ(run_with("cores", "--threads 2 --variants tuned", on_both_), 0) << printed_;
  EXPECT_EQ(noted(), first_ + "|" + second_ + "|");
}

TEST_F(Binding, IsLeftToAUserWhoHasChosen) {
  for (const std::string& choice : {std::string("OMP_PROC_BIND=false"), std::string("KMP_AFFINITY=none"),
                                    "OMP_PLACES={" + first_ + "," + second_ + "}"}) {
    EXPECT_EQ(cores_in("env '" + choice + "' faulty_sobel 9 9 2"), both_ + "|" + both_ + "|") << choice;
    EXPECT_NE(recorded(), "divided");
  }
  EXPECT_EQ(cores_in("env GOMP_CPU_AFFINITY=" + second_ + " faulty_sobel 9 9 2"), second_ + "|" + second_ + "|");
}

TEST_F(Binding, LeavesTheFirstThreadOfAUsersKernelFreeToStartOthers) {
  EXPECT_EQ(cores_in("faulty_srad 1 0.5 9 9 2"), both_ + "|" + second_ + "|");
}

// This wrong kernel runs again for its legs, which is after the reference.
TEST_F(Binding, EndsBeforeTheVerification) {
  EXPECT_EQ(run("AMASIA_FAULT='cores coefficient' " + on_both_ + " faulty_srad 50 0.5 9 9 2 --once"), 1);
  EXPECT_EQ(noted(), both_ + "|" + both_ + "|");
}

}  // namespace
}  // namespace amasia::test

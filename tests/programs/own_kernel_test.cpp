#include "harness/records/flags.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

constexpr const char* kLongRun = " 1000 1 128 128 --pattern scene --roi 40%,48%,40%,48% --once --json r.json";

TEST_F(Programs, ALongSradThatAmplifiesRoundingIsVerifiedInLegs) {
  EXPECT_EQ(run(std::string("srad_openmp") + kLongRun), 0) << printed_;
  // Whether rounding alone grows past the tolerance is chance, so this program's is a little coarser.
  ASSERT_EQ(run(std::string("AMASIA_FAULT=rounding faulty_srad") + kLongRun), 0) << printed_;
  EXPECT_THAT(printed_, testing::ContainsRegex("verified, within 0.0[0-9]+ in [0-9]+ legs"));
  EXPECT_TRUE(record("r.json").results.at(0).is_in_legs());
}

TEST_F(Programs, ASradWhoseRoundingGrowsWithinAHundredIterationsIsVerified) {
  for (const std::string region : {"--seed 2 --roi 0,7,0,7", "--seed 5 --roi 0,11,0,11"})
    EXPECT_EQ(run("srad_openmp 1000 1 128 128 1 --pattern scene --once " + region), 0) << printed_;
}

TEST_F(Programs, ACoefficientThatIsOffByFivePercentFailsInLegsToo) {
  EXPECT_EQ(run(std::string("AMASIA_FAULT=coefficient faulty_srad") + kLongRun), 1);
  EXPECT_THAT(printed_, HasSubstr("in the leg from 0 to 15"));
  EXPECT_EQ(run(std::string("AMASIA_FAULT=late faulty_srad") + kLongRun), 1);
  EXPECT_THAT(printed_, HasSubstr("in the leg from 984 to 1000"));
  EXPECT_EQ(run("AMASIA_FAULT=coefficient faulty_srad 100 0.5 128 128 --once"), 1) << "with the default options";
}

TEST_F(Programs, AUsersSradIsChargedForItsIterationsAlone) {
  const auto stages_of = [&](const std::string& program) {
    EXPECT_EQ(run(program + " 2 0.5 9 9 --once --json r.json"), 0) << printed_;
    const Result row = record("r.json").results.at(0);
    std::string names;
    for (const auto& [name, seconds] : row.stages) names += name + (seconds == row.compute.at(0) ? "* " : " ");
    return std::pair(names, flags_of(row));
  };
  for (const char* program : {"srad_openmp", "faulty_srad"}) {
    EXPECT_THAT(stages_of(program),
                testing::Pair(testing::ContainsRegex("extract[*]? compute[*] compress"), testing::IsEmpty()));
  }
  EXPECT_THAT(stages_of("AMASIA_FAULT=unstaged faulty_srad"),
              testing::Pair(HasSubstr("upload compute* download"), testing::ElementsAre("unstaged")));
}

class Guest : public Programs {
 protected:
  int run_with(const std::string& fault) {
    return run("AMASIA_FAULT=" + fault +
               " amasia run --algorithms srad --devices openmp --sizes 2x30x40 --repeat 3 --out out --overwrite "
               "--with \"$(command -v faulty_srad)\"");
  }
};

TEST_F(Guest, JoinsTheTablesCrossChecksComparisonAndReport) {
  ASSERT_EQ(run_with("none"), 0) << printed_;
  EXPECT_THAT(printed_, HasSubstr("All 6 results are verified"));
  const Record all = record("out/results.json");
  EXPECT_EQ(all.results.at(2).variant, "guest <1>");
  ASSERT_EQ(all.cross_checks.size(), 4);
  EXPECT_EQ(all.cross_checks[1].first.variant, "guest <1>");
  EXPECT_EQ(all.cross_checks[1].second.variant, "tuned");
  EXPECT_THAT(read_file(folder_ / "out/report.html"), HasSubstr("Compute time, guest &#60;1&#62;"));
  EXPECT_EQ(run("amasia compare out/results.json out/results.json"), 0);
  EXPECT_THAT(printed_, testing::ContainsRegex("guest <1> .* same"));
}

TEST_F(Guest, IsReportedLikeOneOfOursWhenItIsWrongOrCrashes) {
  EXPECT_EQ(run_with("coefficient"), 1);
  EXPECT_THAT(record("out/results.json").results.at(5).message, HasSubstr("pixels differ; frame 0, row"));
  EXPECT_EQ(run_with("crash"), 3);
  EXPECT_THAT(printed_, HasSubstr("4 verified, 2 failed"));
  EXPECT_THAT(record("out/results.json").results.at(2).message, HasSubstr("crashed"));
}

}  // namespace
}  // namespace amasia::test

#include "harness/records/tuning_json.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

/// The tuner on tests/support/faulty_shapes.cpp.
class ToyTuner : public Programs {
 protected:
  int tune(const std::string& options, const std::string& variables = "") {
    return run("cp -f \"$(command -v amasia)\" . && cp -f \"$(command -v faulty_shapes)\" sobel_opencl && " +
               variables + " ./amasia tune --algorithms sobel --sizes 9 " + options);
  }

  [[nodiscard]] std::string winner() const {
    return to_text(read_tuning(folder_ / "tuning.json")->of("Toy").shapes.at(0).shape.value_or(WorkShape{}));
  }
};

TEST_F(ToyTuner, AShapeThatFailsCostsOnlyItself) {
  ASSERT_EQ(tune("--timeout 3"), 0) << printed_;
  for (const char* line : {"kind=1: failed: crashed", "kind=2: failed: hung", "could not compile",
                           "kind=4: failed: wrong at 9x9", "kind=5: failed: wrong at 3x131x277"})
    EXPECT_THAT(printed_, HasSubstr(line));
  EXPECT_EQ(winner(), "cpu kind=7");
  ASSERT_EQ(run("./sobel_opencl 9 9 --once --tuning tuning.json --json r.json"), 0) << printed_;
  EXPECT_EQ(record("r.json").results.at(0).kernel_path, "cpu kind=7");
}

TEST_F(ToyTuner, AnInterruptKeepsTheBestSoFar) {
  ASSERT_EQ(tune("--timeout 3", "AMASIA_FAULT=interrupt"), 130) << printed_;
  EXPECT_EQ(winner(), "cpu kind=7");
}

TEST_F(ToyTuner, TheBudgetEndsAHang) {
  EXPECT_EQ(run("echo kept >tuning.json"), 0);
  EXPECT_EQ(tune("--budget 2 --timeout 9999"), 2);
  EXPECT_THAT(printed_, HasSubstr("the budget ran out"));
  EXPECT_EQ(read_file(folder_ / "tuning.json"), "kept\n");
}

TEST_F(ToyTuner, RefusesBadOptionsBeforeAnyWork) {
  for (const char* options : {"--budget 0", "--devices openmp", "--output absent/t.json", "--preset none"}) {
    EXPECT_EQ(tune(options), 2) << options;
    EXPECT_THAT(printed_, Not(HasSubstr("[1/")));
  }
}

class RealTuning : public Programs {
 protected:
  void SetUp() override {
    ASSERT_EQ(run("amasia devices"), 0);
    if (!testing::Value(printed_, testing::ContainsRegex("opencl +0 "))) GTEST_SKIP() << "there is no OpenCL device";
    ASSERT_EQ(run("sobel_opencl 9 9 --once --json plain.json"), 0) << printed_;
    own_ = record("plain.json").results.at(0);
  }

  void save(const std::string& device, const std::string& shape) const {
    write_file(folder_ / "t.json", {to_json(*tuning_with(device, {"sobel", "", Size{9, 9}}, parse_work_shape(shape)))});
  }

  Result own_;
};

constexpr const char* kTinySuite = "amasia run --algorithms sobel --sizes 9 --repeat 1 --variants tuned --overwrite";

TEST_F(RealTuning, ReachesTheBinariesAndTheSuiteAndCompareWarns) {
  save(own_.device, "cpu group=2 strip_cols=512");
  ASSERT_EQ(run(std::string(kTinySuite) + " --out a && " + kTinySuite + " --out b --tuning t.json --portable"), 0)
      << printed_;
  for (const Result& row : record("b/results.json").results) {
    if (row.target == own_.target) {
      EXPECT_EQ(row.kernel_path, "portable OpenCL C, sobel: cpu group=2 strip_cols=512");
    } else {
      EXPECT_NE(row.kernel_path, "");
    }
  }
  EXPECT_EQ(run("amasia compare a/results.json b/results.json"), 0);
  EXPECT_THAT(printed_, HasSubstr("different kernel paths"));
}

TEST_F(RealTuning, ABadFileIsRefusedEverywhere) {
  const auto expect_refusal = [&](const std::string& cause) {
    for (const std::string program : {"sobel_opencl 9 9", kTinySuite}) {
      EXPECT_EQ(run(program + " --tuning t.json"), 2) << program;
      EXPECT_THAT(printed_, HasSubstr(cause));
    }
  };
  save("Another", "cpu group=2 strip_cols=512");
  expect_refusal("for another device");
  save(own_.device, "cpu group=2 strip_cols=513");
  expect_refusal("strip_cols must be one of");
  write_file(folder_ / "t.json", {read_file(folder_ / "t.json").substr(0, 90)});
  expect_refusal("it is truncated");
  EXPECT_EQ(run("sobel_openmp 9 9 --portable"), 2);
}

}  // namespace
}  // namespace amasia::test

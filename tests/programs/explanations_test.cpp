#include <fstream>

#include "core/text/text.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Pair;

class OwnPresets : public Programs {
 protected:
  int run_preset(const std::string& text, const std::string& options = "") {
    std::ofstream(folder_ / "mine.json") << text;
    return run("amasia run --preset mine.json --backends openmp --variants tuned --repeat 1 --out out " + options);
  }
};

TEST_F(OwnPresets, RunEveryCombinationAndNothingElse) {
  ASSERT_EQ(run_preset(R"({"sizes": 9, "cases": [
      {"algorithm": "median", "options": {"aperture": [3, "9"]}, "pattern": ["noise", "spots"]},
      {"algorithm": "sobel", "sizes": [], "batches": ["2x8x7"]}]})"),
            0)
      << printed_;
  std::vector<std::string> labels;
  for (const Result& row : record("out/results.json").results) labels.push_back(row.key.label());
  EXPECT_THAT(labels, testing::UnorderedElementsAre("sobel 2x8x7, packed", "median 9x9, aperture 3, noise",
                                                    "median 9x9, aperture 3, spots", "median 9x9, aperture 9, noise",
                                                    "median 9x9, aperture 9, spots"));
  EXPECT_EQ(run_preset(R"({"cases": [{"algorithm": "sobel"}]})", "--resume"), 2) << "the file has changed";
}

TEST_F(OwnPresets, AreRefusedWithThePlaceAndTheChoices) {
  for (const auto& [mistake, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"algorithm": "sobol"})", "algorithm.*'sobol'.*sobel"},
           {R"({"algorithm": "median", "options": {"apperture": 3}})", "options.*'apperture'.*aperture"},
           {R"({"algorithm": "median", "options": {"aperture": [3, 4]}})", "options.*odd"},
           {R"({"algorithm": "median", "pattern": "nose"})", "pattern.*'nose'.*noise"},
           {R"({"algorithm": "median", "size": 8})", "'size'.*sizes"}}) {
    EXPECT_EQ(run_preset(R"({"cases": [{"algorithm": "sobel"}, )" + mistake + "]}"), 2);
    EXPECT_THAT(printed_, ContainsRegex("mine.json.*cases.*" + message));
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out/results.json"));
}

TEST_F(Programs, EveryTargetHasItsCeilingsAndEveryRowItsWork) {
  ASSERT_EQ(run("amasia run --algorithms bilateral --variants tuned --sizes 2x10x10 --repeat 3 --out out"), 0)
      << printed_;
  for (const Result& row : record("out/results.json").results) {
    for (const Resource& resource : kResources) EXPECT_GT(amount_of(row.ceilings, resource.name), 0) << resource.name;
    // A disc of radius 4 has 49 pixels, so each pixel is in 24 pairs of its own.
    EXPECT_THAT(row.work, ElementsAre(Pair("cache", 400), Pair("exponential", 4800), Pair("float", 43200),
                                      Pair("launch", 1), Pair("memory", 400)));
  }
}

TEST_F(Programs, TheSummaryOfThreeTargetsFitsSixtyLines) {
  ASSERT_EQ(run("amasia run --backends openmp --threads 1,2,3 --sizes 9,16 --repeat 1 --cache warm --out out"), 0)
      << printed_;
  EXPECT_LE(split(printed_, '\n').size(), 60) << printed_;
  EXPECT_THAT(printed_, AllOf(ContainsRegex("openmp x1 .*openmp x3"), HasSubstr("cells 16x16"), HasSubstr("verified")));
}

TEST_F(FaultySuite, SaysAtItsStartThatARunIsLong) {
  run_with("interrupt", "--launches 1000");
  EXPECT_THAT(printed_, testing::StartsWith("This is a long run"));
  run_with("", "--overwrite");
  EXPECT_THAT(printed_, Not(HasSubstr("long run")));
}

TEST_F(Programs, CompareSetsOneVariantAgainstAnotherWithCeilingsAndStages) {
  ASSERT_EQ(run("amasia run --backends openmp --threads 1 --algorithms cells --sizes 32 --repeat 3 --out out"), 0);
  const std::string compare = "amasia compare out/results.json out/results.json --a-variant plain --b-variant ";
  ASSERT_EQ(run(compare + "tuned"), 0) << printed_;
  EXPECT_THAT(printed_, HasSubstr("plain / tuned"));
  if (printed_.find("starved") == std::string::npos) {
    EXPECT_THAT(printed_, AllOf(ContainsRegex("exponential .* 1.00"), HasSubstr("  measure")));
  }
  EXPECT_EQ(run(compare + "best"), 2);
  EXPECT_THAT(printed_, HasSubstr("choose from tuned, plain"));
}

}  // namespace
}  // namespace amasia::test

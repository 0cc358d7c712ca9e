#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"
#include "tests/support/results.hpp"
#include "tools/compare/ratios.hpp"
#include "tools/compare/warnings.hpp"
#include "tools/suite/resuming.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

Matching match(const Record& a, const Record& b) { return match_rows(rows_of(a), rows_of(b)); }

/// The rows' verdicts, and then that of their mean.
std::vector<std::string> verdicts(const Record& a, const Record& b) {
  const Ratios ratios = estimate_ratios(match(a, b));
  std::vector<std::string> names;
  for (const Ratio& ratio : ratios.rows.at(0)) names.push_back(name_of(judge(ratio, 0.05)));
  names.push_back(name_of(judge(ratios.mean, 0.05)));
  return names;
}

Record with_times(std::initializer_list<double> times) {
  Record record;
  for (const double seconds : times) record.results.push_back(timed_row(record.results.size() + 1, 0, seconds));
  return record;
}

/// Each row runs at its own speed, up to 1.8 times slower, and varies less within itself.
Record on_a_shared_machine(Random& random, double seconds) {
  const auto factor = [&](std::size_t percent) { return 1 + static_cast<double>(random.between(0, percent)) / 100; };
  Record record;
  for (std::size_t side = 1; side <= 20; ++side) {
    Result& row = record.results.emplace_back(timed_row(side, 2, 1));
    const double own = seconds * factor(80);
    const std::size_t jitter = random.between(2, 40);
    row.compute.resize(random.between(3, 30));
    for (double& sample : row.compute) sample = own * factor(jitter);
  }
  return record;
}

TEST(Comparing, OnAQuietMachineTellsSmallDifferences) {
  const Record a = with_times({1, 1, 1, 1, 1});
  const Record b = with_times({1.1, 0.5, 1.01, 1.05, 4});
  EXPECT_THAT(verdicts(a, b), ElementsAre("slower", "faster", "same", "unclear", "slower", "slower"));
  EXPECT_NEAR(estimate_ratios(match(a, b)).mean.estimate, std::pow(1.1 * 0.5 * 1.01 * 1.05 * 4, 0.2), 1e-12);
}

TEST(Comparing, AGpusJitteryRowDoesNotBlurItsSteadyOnes) {
  Record a = with_times({1, 1, 1, 1, 1});
  a.results[1].compute = {0.8, 1, 1.2};
  EXPECT_THAT(verdicts(a, with_times({1.2, 1.2, 1, 1, 1})),
              ElementsAre("slower", "unclear", "same", "same", "same", "unclear"));
}

TEST(Comparing, NeedsThreeSamplesUnlessTheyAreTheSameOnes) {
  Record a = with_times({1});
  a.results[0].compute = {1};
  EXPECT_THAT(verdicts(a, with_times({9})), ElementsAre("unclear", "unclear"));
  EXPECT_THAT(verdicts(a, a), ElementsAre("same", "same"));
}

TEST(Comparing, OnASharedMachineRaisesNoFalseAlarmAndStillSeesARegression) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Record a = on_a_shared_machine(random, 1);
    EXPECT_THAT(verdicts(a, on_a_shared_machine(random, 1)), testing::Each(testing::AnyOf("same", "unclear")));
    EXPECT_EQ(verdicts(a, on_a_shared_machine(random, 2)).back(), "slower");
  }
}

TEST(Comparing, TheOtherWayRoundGivesTheReciprocal) {
  Random random(2);
  const Record a = on_a_shared_machine(random, 1);
  const Record b = on_a_shared_machine(random, 3);
  const Ratio there = estimate_ratios(match(a, b)).rows[0][0];
  const Ratio back = estimate_ratios(match(b, a)).rows[0][0];
  EXPECT_NEAR(there.estimate * back.estimate, 1, 1e-12);
  EXPECT_NEAR(there.interval.low * back.interval.high, 1, 1e-12);
}

std::vector<std::string> pairs_of(const Matching& matching) {
  std::vector<std::string> pairs;
  pairs.reserve(matching.pairings.size());
  for (const auto& pairing : matching.pairings)
    pairs.push_back(pairing[0].a->target.name() + "/" + pairing[0].b->target.name());
  return pairs;
}

TEST(Matching, PairsEachTargetWithItsLike) {
  const Record a{.results = {timed_row(8, 1, 1), timed_row(8, 4, 1), timed_row(8, 16, 1), timed_row(8, 0, 1)}};
  Record b{.results = {timed_row(8, 2, 1), timed_row(8, 1, 1), timed_row(9, 1, 1)}};
  for (Result& row : b.results) row.device = "another CPU";
  const Matching matching = match(a, b);
  EXPECT_THAT(pairs_of(matching), ElementsAre("openmp x1/openmp x1", "openmp x16/openmp x2"));
  EXPECT_THAT(matching.only_in_a, ElementsAre(&a.results[1], &a.results[3]));
  EXPECT_THAT(matching.only_in_b, ElementsAre(&b.results[2]));
  EXPECT_THAT(pairs_of(match({.results = {a.results[3]}}, b)), ElementsAre("cuda:0/openmp x2"));
}

TEST(Matching, KeepsParametersApartAndWarnsOfOtherInputs) {
  Record a{.results = {timed_row(8, 0, 1), timed_row(8, 0, 1)}};
  Record b = a;
  a.results[0].input = "scene";
  a.results[1].input = b.results[0].input = "spiral";
  b.results[1].input = "photo.png";
  b.results[1].cache = "warm";
  const Matching matching = match(a, b);
  EXPECT_EQ(matching.pairings.at(0).at(1).b, b.results.data());
  EXPECT_THAT(warnings_for(a, b, matching), ElementsAre("different inputs: 'scene' in A, 'photo.png' in B",
                                                        "different cache settings: none in A, warm in B"));
  b.results[1].parameters = {{"factor", std::int64_t{3}}};
  EXPECT_THAT(match(a, b).only_in_b, ElementsAre(&b.results[1]));
}

TEST(MigInstances, OfOneGpuAreToldApart) {
  const auto on = [](const std::string& uuid, int index) {
    Result row = timed_row(8, 0, 1);
    row.target.index = index;
    row.device_facts = {{"uuid", uuid}};
    return row;
  };
  const Record first{.results = {on("first", 0)}};
  const Record second{.results = {on("second", 0)}};
  EXPECT_THAT(pairs_of(match(first, {.results = {on("second", 0), on("first", 1)}})), ElementsAre("cuda:0/cuda:1"));
  EXPECT_THAT(warnings_for(first, second, match(first, second)),
              testing::Contains("different uuid: first in A, second in B"));
  EXPECT_THAT([&] { check_targets_remain(first, second.results, 0); }, refuses("it had cuda:0 on a GPU first"));
}

TEST(Matching, KeepsBatchesAndLayoutsApart) {
  Record a{.results = {timed_row(8, 0, 1), timed_row(8, 0, 2), timed_row(8, 0, 3)}};
  a.results[1].key.frames = a.results[2].key.frames = 4;
  a.results[2].key.layout = Packing::packed;
  const Record b{.results = {a.results[2]}};
  const Matching matching = match(a, b);
  EXPECT_EQ(matching.pairings.at(0).at(0).a, &a.results[2]);
  EXPECT_THAT(matching.only_in_a, ElementsAre(a.results.data(), &a.results[1]));
}

}  // namespace
}  // namespace amasia::test

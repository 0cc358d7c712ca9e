#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/text/text.hpp"
#include "harness/inputs/hash.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"
#include "tests/support/results.hpp"
#include "tools/compare/gate.hpp"
#include "tools/compare/warnings.hpp"
#include "tools/suite/resuming.hpp"

namespace amasia::test {
namespace {

using testing::ElementsAre;

Matching match(const Record& a, const Record& b) { return match_rows(rows_of(a), rows_of(b)); }

/// The rows' verdicts, and then that of their mean.
std::vector<std::string> verdicts(const Record& a, const Record& b, double tolerance = 0.05) {
  const Matching matching = match(a, b);
  const Verdicts judged(matching, tolerance);
  std::vector<std::string> names;
  for (const Match& one : matching.matches()) names.push_back(name_of(judged.on(one).verdict));
  names.push_back(name_of(judged.on(matching.matches()).verdict));
  return names;
}

std::vector<std::string> ask_gate(std::vector<std::string> (Gate::*question)() const, const Record& a, const Record& b,
                                  double tolerance) {
  const Matching matching =
      match_rows(rows_where(rows_of(a), &Result::has_speed), rows_where(rows_of(b), &Result::has_speed));
  const Verdicts judged(matching, tolerance);
  return (Gate{a, b, matching, judged}.*question)();
}

std::vector<std::string> objections(const Record& a, const Record& b) {
  return ask_gate(&Gate::objections, a, b, 0.05);
}

std::string doubts(const Record& a, const Record& b, double tolerance = 0.05) {
  return join(ask_gate(&Gate::doubts, a, b, tolerance), "; ");
}

/// A row for each time, whose launches are those multiples of it.
Record with_times(const Samples& times, const Samples& factors = {1}) {
  Record record;
  for (const double seconds : times) {
    Samples launches = factors;
    for (double& factor : launches) factor *= seconds;
    record.results.push_back(launched_row(record.results.size() + 1, 0, launches));
  }
  return record;
}

/// Launches of each row, which are nearly normal with that deviation in their logarithms.
Record with_noise(Random& random, const Samples& times, double deviation, std::size_t count = 5) {
  Record record;
  for (const double seconds : times) {
    Samples launches(count);
    for (double& own : launches) own = seconds * std::exp(deviation * bell_curve(random.between(0, 0xFFFFFFFF)) / 148);
    record.results.push_back(launched_row(record.results.size() + 1, 0, launches));
  }
  return record;
}

// The figures are from SciPy's ttest_ind(equal_var=False), on the logarithms.
TEST(Student, MatchesAWorkedExample) {
  const Estimate ratio = geometric_mean({{12, 15, 13}}) / geometric_mean({{10, 11, 10.5, 9.5, 10}});
  EXPECT_NEAR(ratio.freedom, 2.595712, 1e-5);
  EXPECT_NEAR(ratio.interval().low, 1.021846, 1e-5);
  EXPECT_NEAR(ratio.interval().high, 1.662020, 1e-5);
  EXPECT_NEAR(ratio.chance_if_only(1.05), 0.032428, 1e-5);
}

TEST(Student, HolmStepsDownUntilTheFirstThatHolds) {
  EXPECT_THAT(rejected_by_holm({0.04, 0.015, 0.01, 0.03}, 0.05), ElementsAre(false, true, true, false));
}

TEST(Comparing, IntervalsCoverTheTruth95TimesIn100) {
  Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Record a = with_noise(random, {1}, 0.02);
    const Record b = with_noise(random, {3}, trial % 2 == 0 ? 0.02 : 0.2);
    const auto [low, high] = ratio_of(match(a, b).matches()).interval();
    covered += low <= 3 && 3 <= high ? 1 : 0;
  }
  EXPECT_THAT(covered, testing::AllOf(testing::Ge(930), testing::Le(970)));
}

TEST(Comparing, SteadyLaunchesTellSmallDifferences) {
  const Record a = with_times({1, 1, 1, 1, 1, 1}, {0.99, 1, 1.01});
  const Record b = with_times({1.15, 0.5, 1.01, 1.08, 0.925, 4}, {1.01, 1, 0.99});
  EXPECT_THAT(verdicts(a, b), ElementsAre("slower", "faster", "same", "unclear", "no slower", "slower", "slower"));
  EXPECT_NEAR(ratio_of(match(a, b).matches()).estimate.value(), std::pow(1.15 * 0.5 * 1.01 * 1.08 * 0.925 * 4, 1.0 / 6),
              1e-12);
}

TEST(Comparing, DriftThatAllRowsShareDoesNotAverageOut) {
  const Samples times(50, 1);
  EXPECT_EQ(verdicts(with_times(times, {1, 1.3, 0.8}), with_times(times, {1.3, 1.4, 1})).back(), "unclear");
}

TEST(Comparing, OneLaunchTellsOnlyLargeDifferences) {
  const Record a = with_times({1, 1, 1, 1});
  EXPECT_THAT(verdicts(a, with_times({1.01, 1.5, 1.7, 0.5})),
              ElementsAre("unclear", "unclear", "slower", "faster", "unclear"));
  EXPECT_THAT(verdicts(a, a), testing::Each("same"));
  EXPECT_THAT(warnings_for(a, a, match(a, a)), testing::Contains(testing::HasSubstr("--launches")));
}

TEST(Comparing, TheOtherWayRoundGivesTheReciprocal) {
  Random random(2);
  const Record a = with_noise(random, {1}, 0.1);
  for (const Record& b : {with_noise(random, {3}, 0.2), with_times({3})}) {
    const Ratio there = ratio_of(match(a, b).matches());
    const Ratio back = ratio_of(match(b, a).matches());
    EXPECT_NEAR(there.estimate.value() * back.estimate.value(), 1, 1e-12);
    EXPECT_NEAR(there.interval().low * back.interval().high, 1, 1e-12);
  }
}

// Every row is as slow as the tolerance allows, which is the worst case. Uncorrected, 4 runs in 10 would fail.
TEST(TheGate, SeldomRaisesAFalseAlarmAndSeldomMissesOneSlowRow) {
  Random random(3);
  int false_alarms = 0;
  int caught = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Samples times(20, 1);
    const Record a = with_noise(random, times, 0.007);
    false_alarms += objections(a, with_noise(random, Samples(20, 1.05), 0.007)).empty() ? 0 : 1;
    times[7] = 1.1;
    caught += objections(a, with_noise(random, times, 0.007)).empty() ? 0 : 1;
  }
  EXPECT_LE(false_alarms, 5);
  EXPECT_GE(caught, 90);
}

TEST(TheGate, StopsALargeSlowdownWhateverTheSamples) {
  Record once = with_times({100});
  once.results[0].compute = {100};
  once.results[0].copy_bytes_per_second /= 100;
  EXPECT_THAT(objections(with_times({1}), once), ElementsAre("B is slower (sobel 1x1 on cuda:0 tuned by 100x)"));
  EXPECT_THAT(objections(with_times({1}, {1, 1.01}), with_times({3}, {1, 50})), testing::SizeIs(1));
  EXPECT_THAT(objections(with_times({1}, {1, 1.01, 1}), with_times({1}, {1, 2, 1})), testing::IsEmpty());
}

TEST(TheGate, SaysWhatTheTableSays) {
  Random random(4);
  std::map<std::string, int> endings;
  for (int trial = 0; trial < 300; ++trial) {
    Samples times(random.between(1, 6));
    const auto launches = random.pick<std::size_t>({1, 2, 5, 5});
    const Record a = with_noise(random, Samples(times.size(), 1), 0.007, launches);
    for (double& seconds : times) seconds = random.pick({0.5, 1.0, 1.0, 1.0, 1.0, 1.07, 1.85});
    const Record b = with_noise(random, times, random.pick({0.007, 0.007, 0.3}), launches);
    std::vector<std::string> words = verdicts(a, b);
    const bool fails = !objections(a, b).empty();
    EXPECT_EQ(fails, std::ranges::count(words, "slower") > 0);
    words.pop_back();
    const std::string doubt = doubts(a, b);
    EXPECT_EQ(doubt.empty(), std::ranges::count(words, "unclear") == 0);
    const char* const otherwise = doubt.empty() ? "passed" : "inconclusive";
    ++endings[fails ? "failed" : otherwise];
    if (fails || doubt.empty()) continue;
    const double wider = std::stod(doubt.substr(doubt.find("--tolerance ") + 12));
    EXPECT_EQ(doubts(a, b, wider / 100), "");
    EXPECT_NE(doubts(a, b, (wider - 1) / 100), "");
  }
  EXPECT_THAT(endings, testing::AllOf(testing::SizeIs(3), testing::Each(testing::Pair(testing::_, testing::Ge(30)))));
}

TEST(TheGate, NamesTheUnclearRowsAndWhatWouldDecide) {
  EXPECT_EQ(doubts(with_times({1}), with_times({1.5})),
            "B may be over 10% slower (sobel 1x1 on cuda:0 tuned by up to 2.25x); "
            "--launches 5 in both runs should decide, and --tolerance 63 would pass those rows");
  const Record steady = with_times({1}, {1, 1.001, 0.999, 1, 1});
  EXPECT_THAT(doubts(steady, with_times({1}, {1, 1, 2, 1, 1})), testing::HasSubstr("launches are unlikely to decide"));
  EXPECT_EQ(doubts(steady, steady, 0), "") << "identical samples";
}

TEST(TheGate, UsuallyDecidesWithTheLaunchesThatItAsksFor) {
  Random random(5);
  int asked = 0;
  int decided = 0;
  while (asked < 50) {
    const std::string doubt = doubts(with_noise(random, {1}, 0.08), with_noise(random, {1}, 0.08));
    const std::size_t option = doubt.find("--launches ");
    if (option == std::string::npos) continue;
    const std::size_t launches = std::stoul(doubt.substr(option + 11));
    ++asked;
    decided += doubts(with_noise(random, {1}, 0.08, launches), with_noise(random, {1}, 0.08, launches)).empty() ? 1 : 0;
  }
  EXPECT_GE(decided, 35);
}

TEST(TheGate, NeitherPassesNorFailsAStarvedRow) {
  const Record idle = with_times({1, 1}, {0.99, 1, 1.01});
  Record busy = with_times({1.01, 1000}, {0.99, 1, 1.01});
  busy.results[1].waiting_threads = 1;
  for (const auto& [a, b] : {std::pair(idle, busy), std::pair(busy, idle)}) {
    EXPECT_THAT(verdicts(a, b), ElementsAre("same", "starved", "same"));
    EXPECT_THAT(objections(a, b), testing::IsEmpty());
    EXPECT_THAT(doubts(a, b), testing::StartsWith("some rows were starved (sobel 2x2 on cuda:0 tuned)"));
  }
  EXPECT_THAT(verdicts(busy, busy), testing::Each("same"));
}

TEST(TheGate, StopsWhatWasLostButNotWhatWasLeftOut) {
  Record a = with_times({1, 1});
  a.results.push_back(timed_row(1, 2, 1));
  a.results.emplace_back(timed_row(1, 0, 1)).target.index = 1;
  const auto expect = [&](const std::string& objection, const std::function<void(Record&)>& change) {
    Record b = a;
    change(b);
    EXPECT_EQ(join(objections(a, b), "; "), objection);
  };
  const auto skip = [](Result& row) {
    row.status = Status::skipped;
    row.compute.clear();
  };
  expect("B was interrupted", [](Record& b) { b.complete = false; });
  expect("B's targets disagree", [](Record& b) { b.cross_checks.push_back({.agreement = {0, 9, 1}}); });
  expect("B skipped rows that A verified (sobel 2x2 on cuda:0 tuned)", [&](Record& b) { skip(b.results[1]); });
  expect("B lost a device (cuda has 1 of 2)", [](Record& b) { b.results.pop_back(); });
  expect("B lost a device (cuda)", [](Record& b) {
    b.results = {b.results[2]};
    b.skipped_backends = {{"cuda", "no driver"}};
  });

  expect("", [](Record& b) { b.skipped_backends = {{"opencl", "as in A"}}; });
  expect("", [&](Record& b) { skip(b.results.emplace_back(timed_row(9, 0, 1))); });
  expect("", [](Record& b) { b.results = {b.results[2]}; });
  expect("", [](Record& b) { b.results = {b.results[0]}; });
  expect("", [](Record& b) {
    b.results.pop_back();
    b.settings = {{"devices", std::string("cuda:0,openmp")}};
  });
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
  Record a{.results = std::vector(2, launched_row(8, 0, {1, 1}))};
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

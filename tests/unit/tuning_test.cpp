#include <gmock/gmock.h>

#include <functional>

#include "files/whole_file.hpp"
#include "harness/records/tuning_json.hpp"
#include "tests/support/errors.hpp"
#include "tools/tune/search.hpp"

namespace amasia::test {
namespace {

WorkShape grid_shape(int a, int b) { return {false, {{"a", a}, {"b", b}}}; }

/// Runs a search over a grid of 8 by 8, where `seconds(shape, pairs)` is the time of one execution.
TunedShape search_grid(const std::function<double(const WorkShape&, std::size_t)>& seconds) {
  ShapeChoices choices{{"toy"}, {grid_shape(0, 0), {true}}, {{true}}};
  for (int i = 0; i < 64; ++i) choices.allowed.push_back(grid_shape(i / 8, i % 8));
  Search search(choices);
  while (const auto challenge = search.next(true)) {
    Duel duel{Samples(challenge->pairs, 100)};
    while (duel.seconds.size() < challenge->pairs) duel.seconds.push_back(seconds(challenge->shape, challenge->pairs));
    search.take(duel);
  }
  return search.result();
}

TEST(Tuning, TheSearchFindsTheBottomOfAnyBowl) {
  for (int goal = 1; goal < 64; ++goal) {
    const TunedShape found = search_grid([&](const WorkShape& shape, std::size_t) {
      if (shape.is_for_cpu) return 900;
      const auto steps = [&](int a, int b) { return std::abs(a - goal / 8) + std::abs(b - goal % 8); };
      return 100 + 3 * (steps(shape.values.at("a"), shape.values.at("b")) - steps(0, 0));
    });
    EXPECT_EQ(found.shape, grid_shape(goal / 8, goal % 8));
  }
}

TEST(Tuning, TheSearchTriesTheOtherCode) {
  const TunedShape found = search_grid([](const WorkShape& shape, std::size_t) { return shape.is_for_cpu ? 50 : 101; });
  EXPECT_EQ(found.shape, WorkShape{true});
  EXPECT_NEAR(found.seconds, 50, 1e-6);
}

TEST(Tuning, AWinnerThatIsNotFasterAtTheEndIsDropped) {
  const TunedShape found = search_grid([](const WorkShape&, std::size_t pairs) { return pairs < 20 ? 80 : 99.5; });
  EXPECT_EQ(found.shape, std::nullopt);
  EXPECT_EQ(found.seconds, found.default_seconds);
}

TEST(Tuning, ASearchThatRanOutOfTimeGoesOnWithOtherShapes) {
  Search search({{"toy"}, {grid_shape(0, 0), {true}}, {grid_shape(0, 0), grid_shape(0, 1), grid_shape(0, 2)}});
  for (const int b : {1, 2}) {
    search.reopen();
    EXPECT_EQ(search.next(true).value_or(Challenge{}).shape, grid_shape(0, b));
    search.take({{1}, {2}});
    EXPECT_FALSE(search.next(false).has_value());
    EXPECT_TRUE(search.was_cut_short());
  }
}

TEST(Tuning, TheNearestSizeOfTheSameFormCounts) {
  const TunedDevice device{.name = "toy",
                           .shapes = {{{"k", "x", Size{64, 64}}},
                                      {{"k", "x", Size{4096, 4096}}, grid_shape(1, 1)},
                                      {{"k", "x", {500, {64, 64}}}, grid_shape(2, 2)}}};
  EXPECT_EQ(device.nearest({"k", "x", Size{100, 90}}), std::nullopt);
  EXPECT_EQ(device.nearest({"k", "x", Size{2000, 3000}}), grid_shape(1, 1));
  EXPECT_EQ(device.nearest({"k", "x", {300, {80, 80}}}), grid_shape(2, 2));
  EXPECT_EQ(device.nearest({"k", "y", Size{4096, 4096}}), std::nullopt);
}

TEST(Tuning, AFileOfFormatOneOpensWhole) {
  const std::string text = read_file(AMASIA_TEST_DATA "/tuning1.json");
  const auto from_devices = [](const std::string& json) { return json.substr(json.find("\"devices\"")); };
  EXPECT_EQ(from_devices(to_json(*parse_tuning(text, ""))), from_devices(text));
}

TEST(Tuning, OnlyWholeNumbersAreValues) {
  const std::string good = to_json(*tuning_with("toy", {"k", "", Size{8, 8}}, grid_shape(1, 777)));
  EXPECT_EQ(parse_tuning("\xEF\xBB\xBF" + good, "")->of("toy").shapes.at(0).shape, grid_shape(1, 777));
  for (const char* value : {"\"8\"", "\"8 -D X\"", "8.5", "-8", "true", "null", "[8]", "4294967304"}) {
    const std::string bad = std::string(good).replace(good.find("777"), 3, value);
    EXPECT_THAT([&] { parse_tuning(bad, "t.json"); }, refuses("shape: values: b: ")) << value;
  }
  for (std::size_t length = 0; length + 1 < good.size(); ++length)
    EXPECT_THAT([&] { parse_tuning(good.substr(0, length), "t.json"); }, refuses("'t.json' is not a tuning file"));
  EXPECT_THAT([] { parse_tuning(R"({"tuning_format": 2})", ""); }, refuses("needs a newer one"));
}

}  // namespace
}  // namespace amasia::test

// 16-bit and float samples, and wide medians.

#include "harness/algorithms/median.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"

namespace amasia::test {
namespace {

constexpr std::size_t kTypeCases = 8;

TEST_P(OnEveryTarget, BatchesOfMediansOfOtherTypes) {
  const auto draw = [](Random& random, Size) { return Median{random.pick({3, 5, 7})}; };
  check_random_batches<std::uint16_t>(device(), variant(), kTypeCases, draw);
  check_random_batches<float>(device(), variant(), kTypeCases, draw);
}

TEST_P(OnEveryTarget, BatchesOfOtherOperationsOnOtherTypes) {
  using std::int16_t, std::uint16_t;
  const auto check = [&]<class T>(T, const auto& choices) {
    check_random_batches<T>(device(), variant(), kTypeCases,
                            [&](Random& random, Size) { return choices.at(random.between(0, choices.size() - 1)); });
  };
  check(uint16_t{}, std::vector<Downsample<uint16_t>>{{1}, {2}, {3}, {4}, {2, 2.6}, {7}});
  check(uint16_t{}, std::vector<Bilateral<uint16_t>>{{1, 3, 4000}, {4, 3, 9000}, {5, 2, 30}});
  check(uint16_t{}, std::vector<Label>{{40000}, {51500.5, 4}});
  check(float{}, std::vector<Label>{{-1}, {127.3}});
  check(int16_t{}, std::vector<Convert<int16_t, uint16_t>>{{}, {-32768, 32767}});
  check(int16_t{}, std::vector<Convert<int16_t, std::uint8_t>>{{}, {-1000, 3000}});
  check(float{}, std::vector<Convert<float, uint16_t>>{{}, {200, 9}});
  check(std::uint8_t{}, std::vector<Convert<std::uint8_t, uint16_t>>{{}, {0, 255}});
}

TEST_P(OnEveryTarget, HistogramsOf16Bits) {
  for (const BatchSize size : {BatchSize(5, {7, 33}), BatchSize(1, {700, 801}), BatchSize(2, {2, 40'000})})
    BatchCheck<Histogram, std::uint16_t>(device(), variant(), {}, size)
        .run(unlike_frames<std::uint16_t>(size.frame, 5, 0), ragged);
}

// Each size has more than one tile on the tuned variants. The plain ones take a time that grows with the square's area.
TEST_P(OnEveryTarget, WideMediansOfEveryType) {
  const auto check = [&]<class T>(T, int aperture, BatchSize size) {
    SCOPED_TRACE(testing::Message() << sizeof(T) << " bytes, aperture " << aperture);
    if (variant() == Variant::plain) size = {1, {3, 9}};
    BatchCheck<Median, T> checker(device(), variant(), {aperture}, size);
    for (const auto place : {packed, ragged}) checker.run(unlike_frames<T>(size.frame, 5, 0), place);
  };
  for (const auto& [aperture, size] : std::map<int, BatchSize>{{9, {5, {60, 67}}},
                                                               {17, {1, {5, 800}}},
                                                               {31, {2, {110, 40}}},
                                                               {41, {3, {1, 2}}},
                                                               {55, {1, {76, 77}}},
                                                               {101, {1, {30, 31}}}}) {
    check(std::uint8_t{}, aperture, size);
    check(std::uint16_t{}, aperture, size);
    check(float{}, aperture, size);
  }
}

Image<float> floats_of_every_kind(Size size, std::uint64_t seed) {
  Random random(seed);
  Image<float> image(size);
  for (float& level : std::span(image.data(), size.pixels())) {
    const auto number = static_cast<float>(random.between(0, 2000)) - 1000;
    level =
        random.pick<float>({NAN, -NAN, NAN, INFINITY, -INFINITY, 0.0F, -0.0F, 1e-42F * number, number, 1e35F * number});
  }
  return image;
}

testing::AssertionResult are_same_levels(const Image<float>& got, const Image<float>& right) {
  const auto is_same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return testing::AssertionResult(std::equal(got.data(), got.data() + got.size().pixels(), right.data(), is_same));
}

TEST_P(OnEveryTarget, TheMedianSortsNanAboveInfinity) {
  const Image<float> image = floats_of_every_kind({20, 70}, 1);
  const DeviceImage<float> input(device(), image);
  DeviceImage<float> output(device(), image.size());
  for (const int aperture : {3, 5, 9}) {
    Plan<Median, float>(device(), image.size(), {aperture}, variant()).run(input, output);
    EXPECT_TRUE(are_same_levels(output.download(), median_by_definition({aperture}, image.view()))) << aperture;
  }
}

TEST(TheMediansReferenceKeepsToTheDefinition, openmp) {
  for (const int aperture : {7, 9, 15, 101}) {
    const Size size = aperture < 100 ? Size{70, 130} : Size{3, 66};
    const Image<float> floats = floats_of_every_kind(size, 2);
    EXPECT_TRUE(
        are_same_levels(median_reference<float>({aperture}, floats), median_by_definition({aperture}, floats.view())));
    const Image<std::uint16_t> words = std::move(unlike_frames<std::uint16_t>(size, 1, 3).front());
    EXPECT_EQ(grid_of(median_reference<std::uint16_t>({aperture}, words)),
              grid_of(median_by_definition({aperture}, words.view())));
  }
}

}  // namespace
}  // namespace amasia::test

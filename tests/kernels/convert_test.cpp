#include "amasia/convert.hpp"

#include <limits>
#include <numeric>
#include <utility>

#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

using Byte = std::uint8_t;
using Word = std::uint16_t;

template <class T>
std::vector<Image<T>> one_row(const std::vector<T>& values) {
  std::vector<Image<T>> frames;
  frames.push_back(image_of<T, T>({values}));
  return frames;
}

TEST(ConvertReferenceMatchesWorkedExamples, openmp) {
  const auto levels = [](Convert<float, float> convert, const std::vector<float>& values) {
    return grid_of<double>(expected(convert, std::as_const(one_row(values)[0]).view()))[0];
  };
  EXPECT_EQ(levels({}, {-3, 0.25, 300}), (std::vector<double>{-3, 0.25, 300}));
  EXPECT_EQ(levels({1000, 1510}, {998, 1000, 1001, 1510}), (std::vector<double>{-1, 0, 0.5, 255}));
  EXPECT_EQ(levels({1, 0}, {0, 0.5, 1}), (std::vector<double>{255, 127.5, 0}));
  EXPECT_EQ(nearest_byte(0.5), 1);
  EXPECT_EQ(nearest_byte(2.5), 3);
  EXPECT_EQ(nearest_byte(0.49999997), 0);
  EXPECT_EQ(nearest_byte(-7), 0);
  EXPECT_EQ(nearest_byte(1e9), 255);
  EXPECT_EQ(nearest_byte(NAN), 0);
}

TEST(ConvertWindowMustBeFiniteAndNotEmpty, openmp) {
  const auto with = [](double low, double high) {
    return [=] { AnyOperation(Convert<Word, Byte>{low, high}).check(); };
  };
  EXPECT_THAT(with(7, 7), refuses("the window from 7 to 7 is empty"));
  EXPECT_THAT(with(0, 1e-40), refuses("empty"));
  EXPECT_THAT(with(NAN, 1), refuses("low must be from"));
  EXPECT_THAT(with(0, INFINITY), refuses("high must be from"));
  EXPECT_THAT(with(-1e300, 0), refuses("not -1e+300"));
}

TEST_P(OnEveryTarget, ConvertRoundsHalvesUpAndClamps) {
  const auto floats =
      one_row<float>({0.49999997F, 0.5, 1.5, 2.5, 254.5, 256, 3e9, INFINITY, -0.5, -3e9, -INFINITY, NAN});
  EXPECT_EQ(grid_of(apply(Convert<float, Byte>{}, floats[0])), (Levels{{0, 1, 2, 3, 255, 255, 255, 255, 0, 0, 0, 0}}));
  const auto words = one_row<Word>({0, 128, 129, 257, 65535});
  EXPECT_EQ(grid_of(apply(Convert<Word, Byte>{}, words[0])), (Levels{{0, 128, 129, 255, 255}}));
  EXPECT_EQ(grid_of(apply(Convert<Word, Byte>{.high = 65535}, words[0])), (Levels{{0, 0, 1, 1, 255}}));
  EXPECT_EQ(grid_of(apply(Convert<Word, float>{}, words[0])), (Levels{{0, 128, 129, 257, 65535}}));
}

template <class From>
void check_both_outputs(const Device& device, Variant variant, const std::vector<From>& values, double low = 0,
                        double high = 255) {
  SCOPED_TRACE(testing::Message() << "the window from " << low << " to " << high);
  const auto frames = one_row(values);
  BatchCheck(device, variant, Convert<From, Byte>{low, high}, frames[0].size()).run(frames);
  BatchCheck(device, variant, Convert<From, float>{low, high}, frames[0].size()).run(frames);
}

TEST_P(OnEveryTarget, ConvertIsExactOnBothSidesOfEveryHalf) {
  std::vector<float> values = {NAN, INFINITY, -INFINITY, std::numeric_limits<float>::max(), -1e20F, 1e-30F};
  for (int level = -2; level < 258; ++level) {
    const float half = static_cast<float>(level) + 0.5F;
    values.insert(values.end(), {std::nextafter(half, -INFINITY), half, std::nextafter(half, INFINITY)});
  }
  check_both_outputs(device(), variant(), values);
}

TEST_P(OnEveryTarget, ConvertTakesEveryInteger) {
  std::vector<Word> words(1 << 16);
  std::iota(words.begin(), words.end(), 0);
  const std::vector<Byte> bytes(words.begin(), words.begin() + 256);
  for (const auto& [low, high] : {std::pair(0.0, 255.0), {0.0, 65535.0}, {60000.3, 60010.1}, {200.0, 17.5}}) {
    check_both_outputs(device(), variant(), words, low, high);
    check_both_outputs(device(), variant(), bytes, low, high);
  }
}

TEST_P(OnEveryTarget, ConvertIsAccurateInNarrowAndFarWindows) {
  for (const auto& [low, high] : {std::pair(0.0, 1.0),
                                  {1e6 + 0.03, 1e6 + 1.7},
                                  {-12345.678, -12345.6},
                                  {1 + 1e-7, 1 + 2e-7},
                                  {1e-29, 3e-29},
                                  {1e30, -1e30}}) {
    std::vector<float> values;
    for (int i = -500; i < 1500; ++i) values.push_back(static_cast<float>(low + (high - low) * i / 999));
    check_both_outputs(device(), variant(), values, low, high);
  }
}

template <class From, class To>
Convert<From, To> random_convert(Random& random, Size /*size*/) {
  return random.pick<Convert<From, To>>({{}, {0, sizeof(From) == 2 ? 65535 : 300}, {230.5, 10.25}});
}

template <class From>
void check_batches(const Device& device, Variant variant) {
  constexpr std::size_t kCasesEach = 16;
  check_random_batches(device, variant, kCasesEach, random_convert<From, Byte>);
  check_random_batches(device, variant, kCasesEach, random_convert<From, float>);
}

TEST_P(OnEveryTarget, BatchesOfConvertedBytes) { check_batches<Byte>(device(), variant()); }
TEST_P(OnEveryTarget, BatchesOfConvertedWords) { check_batches<Word>(device(), variant()); }
TEST_P(OnEveryTarget, BatchesOfConvertedFloats) { check_batches<float>(device(), variant()); }

// Large enough to bypass a CPU's caches.
TEST_P(OnEveryTarget, ConvertTakesLargeBatches) {
  const BatchSize size{150, {201, 517}};
  const auto words = unlike_frames<Word>(size.frame, 2, 0);
  for (const auto place : {packed, ragged}) {
    BatchCheck(device(), variant(), Convert<Word, Byte>{.high = 65535}, size).run(words, place);
    BatchCheck(device(), variant(), Convert<Word, float>{}, size).run(words, place);
  }
}

}  // namespace
}  // namespace amasia::test

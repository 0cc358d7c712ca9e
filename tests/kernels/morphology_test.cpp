#include "harness/algorithms/morphology.hpp"

#include "tests/kernels/on_device.hpp"
#include "tests/kernels/targets.hpp"

namespace amasia::test {
namespace {

TEST_P(OnEveryTarget, BatchesOfMorphology) {
  // A GPU's code for apertures 3, 5 to 7, and the rest is three programs, which are slow to compile on a CPU.
  const bool takes_all = device().info().is_gpu || device().info().threads > 0;
  const auto check = [&]<class T>(T, const std::vector<int>& few) {
    const std::vector<int> apertures = takes_all ? std::vector{1, 3, 5, 7, 9, 15, 17, 19, 31, 49, 63, 101, 255} : few;
    std::size_t next = 0;
    check_random_batches<T>(device(), variant(), 2 * apertures.size(), [&](Random& random, Size) {
      return Morphology{static_cast<Morphology::Operation>(random.between(0, 5)), apertures[next++ % apertures.size()]};
    });
  };
  check(std::uint8_t{}, {9, 15, 17, 49, 255});
  check(std::uint16_t{}, {5, 7});
  check(float{}, {1, 3});
}

TEST_P(OnEveryTarget, MorphologyCrossesStripsAndGroups) {
  const BatchSize size(2, {variant() == Variant::plain ? 3U : 150U, 9001});
  for (const Morphology morphology :
       {Morphology{Morphology::tophat, 31}, {Morphology::close, 255}, {Morphology::erode, 9}}) {
    BatchCheck check(device(), variant(), morphology, size);
    for (const auto place : {aligned, ragged}) check.run(unlike_frames<std::uint8_t>(size.frame, 1, 3), place);
  }
}

TEST_P(OnEveryTarget, MorphologySortsNanAboveInfinity) {
  const Image<float> image = image_of<float, float>({{-NAN, NAN, NAN, INFINITY, 1, 2, -INFINITY, -0.0F, -3, -4}});
  const DeviceImage<float> input(device(), image);
  DeviceImage<float> output(device(), image.size());
  const auto levels_of = [&](Morphology::Operation operation) {
    Plan<Morphology, float>(device(), image.size(), {operation, 3}, variant()).run(input, output);
    return samples_in(output);
  };
  const auto nan = testing::IsNan();
  EXPECT_THAT(levels_of(Morphology::erode),
              testing::ElementsAre(nan, nan, INFINITY, 1, 1, -INFINITY, -INFINITY, -INFINITY, -4, -4));
  EXPECT_THAT(levels_of(Morphology::dilate), testing::ElementsAre(nan, nan, nan, nan, INFINITY, 2, 2, 0, 0, -3));
}

TEST_P(OnEveryTarget, SmallCasesOfMorphology) {
  for (const auto place : {aligned, ragged}) {
    BatchCheck(device(), variant(), Morphology{Morphology::blackhat, 51}, {2, {11, 37}})
        .run(unlike_frames<std::uint8_t>({11, 37}, 2, 3), place);
    BatchCheck<Morphology, float>(device(), variant(), {Morphology::tophat, 3}, Size{9, 21})
        .run(unlike_frames<float>({9, 21}, 1, 0), place);
  }
}

}  // namespace
}  // namespace amasia::test

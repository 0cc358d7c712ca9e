#include "amasia/median.hpp"

#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"

namespace amasia::test {
namespace {

TEST_P(OnEveryTarget, MedianMatchesTheReference) {
  for (const char* aperture : {"3", "5", "7"}) {
    expect_reference_on_random_cases("median", 16,
                                     [=](std::uint64_t, Size) { return Arguments{{"aperture", aperture}}; });
  }
}

TEST_P(OnEveryTarget, BatchesOfMedians) {
  check_random_batches(device(), variant(), 32, [](Random& random, Size) { return Median{random.pick({3, 5, 7})}; });
}

TEST_P(OnEveryTarget, MedianTakesWideAndTallImages) {
  for (const char* aperture : {"3", "5", "7"}) {
    expect_reference("median", {{"aperture", aperture}}, generate_noise({151, 9401}, 1));
    expect_reference("median", {{"aperture", aperture}}, generate_noise({70'001, 3}, 1));
  }
}

}  // namespace
}  // namespace amasia::test

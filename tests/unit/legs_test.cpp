#include "harness/running/legs.hpp"

#include <gmock/gmock.h>

#include "amasia/srad.hpp"
#include "harness/algorithms/algorithm.hpp"
#include "tests/support/images.hpp"

namespace amasia::test {
namespace {

/// Of an SRAD that is `error(iterations)` levels off. A constant image stays as it is, so every leg's miss is known.
Agreement judged_with(int iterations, const std::function<double(int)>& error) {
  const Problem problem = find_algorithm("srad").configure({{"iterations", std::to_string(iterations)}}).at({1, 1});
  const auto after = [&](int steps) -> AnyImage { return image_of<float, double>({{100 + error(steps)}}); };
  const AnyImage input = after(0);
  const AnyImage output = after(iterations);
  const auto run = [&](const AnyOperation& shorter) { return after(std::any_cast<Srad>(shorter.value()).iterations); };
  return verify_in_legs(problem, compare_images(output, problem.reference(input), problem.tolerance), input, output,
                        run, [](const std::string&) {});
}

TEST(Legs, AreHalvedOnlyWhileTheyMissAndHaveOver25Iterations) {
  const auto legs = [](int iterations, double drift) {
    const Agreement agreement = judged_with(iterations, [=](int steps) { return drift * steps; });
    return agreement.holds() ? agreement.legs : -1;
  };
  EXPECT_EQ(legs(100, 0.00009), 0);
  EXPECT_EQ(legs(100, 0.00019), 2);
  EXPECT_EQ(legs(100, 0.00039), 4);
  EXPECT_EQ(legs(100, 0.00041), -1);
  EXPECT_EQ(legs(25, 0.00041), -1);
  EXPECT_EQ(legs(26, 0.00041), 2);
  EXPECT_EQ(legs(1000, 0.00039), 64);
}

TEST(Legs, FindAFaultInAnyOneIteration) {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const auto iterations = static_cast<int>(random.between(26, 2000));
    const auto faulty = static_cast<int>(random.between(1, static_cast<std::size_t>(iterations)));
    const Agreement agreement = judged_with(iterations, [=](int steps) { return steps >= faulty ? 1 : 0; });
    ASSERT_FALSE(agreement.holds());
    const std::string& where = agreement.first_wrong;
    const int from = std::stoi(where.substr(where.rfind("from ") + 5));
    const int to = std::stoi(where.substr(where.rfind("to ") + 3));
    EXPECT_TRUE(from < faulty && faulty <= to && to - from <= 25) << faulty << ": " << where;
  }
}

}  // namespace
}  // namespace amasia::test

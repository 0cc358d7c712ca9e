// Scratch that the caller lends. BatchCheck also runs every operation with some.

#include "amasia/openmp.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

TEST_P(OnEveryTarget, PlansShareOneBufferAndAllocateNoScratch) {
  const Image<std::uint8_t> image = generate_noise({200, 300}, 1);
  const std::array<Label, 2> labels{{{100, 4}, {160, 8}}};
  const std::size_t before = device().runtime()->bytes_allocated();
  Plan one(device(), image.size(), labels[0], variant(), ScratchFrom::caller);
  Plan two(device(), image.size(), labels[1], variant(), ScratchFrom::caller);
  EXPECT_EQ(device().runtime()->bytes_allocated(), before);

  const DeviceBuffer shared = poisoned_buffer(device(), std::max(one.scratch_bytes(), two.scratch_bytes()));
  one.use_scratch(shared);
  two.use_scratch(shared);
  const DeviceImage<std::uint8_t> input(device(), image.view());
  DeviceImage<std::uint32_t> first(device(), image.size());
  DeviceImage<std::uint32_t> second(device(), image.size());
  one.run(input, first);
  two.run(input, second);
  EXPECT_EQ(grid_of(first.download()), grid_of(apply(labels[0], image)));
  EXPECT_EQ(grid_of(second.download()), grid_of(apply(labels[1], image)));
}

TEST_P(OnEveryTarget, APlanRefusesScratchThatWillNotDo) {
  const Size size{40, 50};
  Plan plan(device(), size, Srad{.iterations = 2}, variant(), ScratchFrom::caller);
  const DeviceImage<float> input(device(), size);
  DeviceImage<float> output(device(), size);
  EXPECT_THAT([&] { plan.run(input, output); }, refuses("call use_scratch() first"));
  EXPECT_THAT([&] { plan.use_scratch({device(), plan.scratch_bytes() - 1}); }, refuses("but the plan needs"));
  EXPECT_THAT([&] { plan.use_scratch({openmp::open(1), plan.scratch_bytes()}); }, refuses("another device"));
}

TEST(LentScratchMayStartAnywhereButNotInAnImage, openmp) {
  const Device host = openmp::open(2);
  const Image<std::uint8_t> image = generate_noise({60, 70}, 1);
  Plan plan(host, image.size(), Label{.threshold = 128}, Variant::tuned, ScratchFrom::caller);
  std::vector<std::uint8_t> memory(plan.scratch_bytes() + 1, 0xFF);
  plan.use_scratch(openmp::buffer(host, memory.data() + 1, plan.scratch_bytes()));
  DeviceImage<std::uint32_t> labels(host, image.size());
  plan.run(DeviceImage<std::uint8_t>(host, image.view()), labels);
  const Problem problem = problem_for(Label{.threshold = 128}, image.size());
  EXPECT_TRUE(compare_images(labels.download(), problem.reference(generate_noise({60, 70}, 1)), 0).holds());

  const ImageView<const std::uint8_t> inside{memory.data(), image.size(), image.size().cols};
  EXPECT_THAT([&] { plan.run(openmp::view(host, inside), labels); }, refuses("the scratch memory overlaps the input"));
}

}  // namespace
}  // namespace amasia::test

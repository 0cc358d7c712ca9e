// The work shapes of the tuned OpenCL kernels.

#ifdef AMASIA_HAS_OPENCL

#include "opencl/runtime/shapes.hpp"

#include <algorithm>

#include "amasia/backends.hpp"
#include "amasia/opencl.hpp"
#include "amasia/tuning_file.hpp"
#include "core/devices/backend.hpp"
#include "core/plans/any_plan.hpp"
#include "opencl/runtime/backend.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/devices.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

class Shapes : public testing::Test {
 protected:
  void SetUp() override {
    if (has_device(opencl::devices)) device_.push_back(opencl::open());
  }

  [[nodiscard]] const Device& device() const { return device_.front(); }

  void use(const ShapeKey& key, const std::string& shape) const {
    opencl::configure(device(), {tuning_with(device().info().name, key, parse_work_shape(shape))});
  }

  template <class Operation>
  [[nodiscard]] std::string path_of(const Operation& operation, BatchSize size) const {
    return AnyPlan(device(), operation, size, "tuned").kernel_path();
  }

  [[nodiscard]] ShapeChoices choices_of(const AnyOperation& operation, BatchSize size) const {
    const std::optional<ShapeKey> key = AnyPlan(device(), operation, size, "tuned").shape_key();
    const std::optional<Tunable> tunable = opencl::backend().tunable;
    return key && tunable ? tunable->choices(device(), *key) : ShapeChoices{};
  }

  /// Draws a shape of each code for the kernel that this operation runs, and returns that kernel's name.
  template <class Operation>
  std::string check_random_shapes(Random& random, const Operation& operation, std::size_t frames = 3,
                                  std::size_t most_rows = 200) const {
    const BatchSize size{frames, {random.between(most_rows * 2 / 3, most_rows), random.between(260, 600)}};
    opencl::configure(device(), {});
    const ShapeChoices choices = choices_of(operation, size);
    for (const bool is_for_cpu : {false, true}) {
      std::vector<WorkShape> allowed = choices.allowed;
      std::erase_if(allowed, [&](const WorkShape& shape) { return shape.is_for_cpu != is_for_cpu; });
      const WorkShape shape = allowed.at(random.between(0, allowed.size() - 1));
      SCOPED_TRACE(choices.key.kernel + ": " + to_text(shape));
      use(choices.key, to_text(shape));
      EXPECT_THAT(path_of(operation, size), testing::HasSubstr(choices.key.kernel + ": " + shape.code()));
      const auto frames_in = unlike_frames<typename Operation::Input>(size.frame, frames, 3);
      BatchCheck check(device(), Variant::tuned, operation, size);
      for (const auto place : {aligned, ragged}) EXPECT_NO_THROW(check.run(frames_in, place));
    }
    return choices.key.kernel;
  }

 private:
  std::vector<Device> device_;  ///< one, after SetUp()
};

// With --gtest_repeat, each round draws other shapes.
TEST_F(Shapes, RandomOnesOfEveryKernelAreRight) {
  static std::uint64_t seed = 0;
  Random random(seed++);
  // One compute unit makes the strips of a small image as tall as those of a large one.
  auto& runtime = runtime_of<opencl::Runtime>(device(), "opencl");
  opencl::Traits traits = runtime.traits();
  traits.compute_units = 1;
  runtime.set_traits(traits);
  std::vector<std::string> checked = {
      check_random_shapes(random, Srad{.iterations = 3, .roi = Region{3, 100, 5, 201}}, 1),
      check_random_shapes(random, Srad{.iterations = 2}),
      check_random_shapes(random, Sobel{}),
      check_random_shapes(random, Histeq{}),
      check_random_shapes(random, Downsample<std::uint8_t>{.factor = static_cast<int>(random.between(1, 4))}),
      check_random_shapes(random, Downsample<float>{.factor = static_cast<int>(random.between(1, 4))}),
      check_random_shapes(random, Downsample<std::uint8_t>{.factor = static_cast<int>(random.between(5, 32))}),
      check_random_shapes(random, Downsample<float>{.factor = static_cast<int>(random.between(5, 32))}),
      check_random_shapes(random, Canny{.high = 1100}),
      check_random_shapes(random, Canny{.low = 2000, .high = 9000, .aperture = 5}),
      check_random_shapes(random, Median{3}),
      check_random_shapes(random, Median{5}),
      check_random_shapes(random, Median{7}),
      check_random_shapes(random, Median{9}, 1, 20),
      check_random_shapes(random, Median{55}, 1, 20),
      check_random_shapes(random, Downsample<std::uint16_t>{.factor = static_cast<int>(random.between(1, 4))}),
      check_random_shapes(random, Bilateral<std::uint8_t>{.radius = static_cast<int>(random.between(1, 3))}),
      check_random_shapes(random, Bilateral<float>{.radius = 5}, 2, 12),  // too short for pairs
      check_random_shapes(random, Bilateral<std::uint8_t>{}, 1, 10),
      check_random_shapes(random, Label{.threshold = 128, .connectivity = random.pick({4, 8})}),
      check_random_shapes(random, Label{.threshold = 128}, 1, 50),
      check_random_shapes(random, Morphology{Morphology::tophat}),
      check_random_shapes(random, Otsu{}),
      check_random_shapes(random, Convert<std::uint8_t, float>{})};
  checked.emplace_back("colour");  // whose kernels colour_test.cpp runs in both codes
  if (!traits.has_ptx) checked.insert(checked.end(), {"downsample tensor", "canny halves"});
  for (const opencl::ShapeSpace& space : opencl::shape_spaces()) EXPECT_THAT(checked, testing::Contains(space.name));
}

TEST_F(Shapes, AGroupShrinksToFitItsLocalMemory) {
  if (!runtime_of<opencl::Runtime>(device(), "opencl").traits().has_ptx) GTEST_SKIP() << "it has no tensor cores";
  const Size size{300, 400};
  const Downsample<std::uint8_t> widest{.factor = 32};
  use(choices_of(widest, size).key, "gpu group=512 items=384");
  EXPECT_THAT(path_of(widest, size), testing::HasSubstr("items=384"));
  BatchCheck(device(), Variant::tuned, widest, size).run(unlike_frames<std::uint8_t>(size, 1, 3));
}

TEST_F(Shapes, EveryDefaultIsAllowed) {
  for (const opencl::ShapeSpace& space : opencl::shape_spaces()) {
    for (const bool for_cpu : {false, true})
      EXPECT_THAT(space.allowed(), testing::Contains(space.default_shape(for_cpu))) << space.name;
  }
}

TEST_F(Shapes, ThoseOfEveryReleasedFormatAreStillAllowed) {
  const Tuning tuning = read_tuning(AMASIA_TEST_DATA "/tuning1.json");
  ASSERT_GE(tuning->devices.at(0).shapes.size(), 8);
  for (const TunedDevice& tuned : tuning->devices) {
    detail::TuningFile own{{tuned}};
    own.devices[0].name = device().info().name;
    EXPECT_NO_THROW(opencl::configure(device(), {std::make_shared<detail::TuningFile>(own)}));
  }
}

TEST_F(Shapes, ABadOneIsRefusedAndChangesNothing) {
  const ShapeKey sobel{"sobel", "", Size{8, 8}};
  use(sobel, "cpu group=2 strip_cols=512");
  EXPECT_THAT([&] { use(sobel, "cpu group=3 strip_cols=512"); }, refuses("group must be one of 1, 2, 4"));
  EXPECT_THAT([&] { use(sobel, "cpu group=2"); }, refuses("strip_cols is missing"));
  EXPECT_THAT([&] { use(sobel, "cpu group=2 strip_cols=512 x;=1"); }, refuses("no parameter 'x;'"));
  EXPECT_THAT([&] { use({"blur"}, "cpu"); }, refuses("no kernel 'blur'"));
  EXPECT_THAT([&] { use({"label"}, "gpu group=32 tile_words=32"); }, refuses("at least twice"));
  EXPECT_THAT([&] { opencl::configure(device(), {tuning_with("Other", sobel, {})}); },
              refuses("another device: 'Other'"));
  EXPECT_THAT(path_of(Sobel{}, Size{9, 9}), testing::EndsWith("sobel: cpu group=2 strip_cols=512"));
}

}  // namespace
}  // namespace amasia::test

#endif

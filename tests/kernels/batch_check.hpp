#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <string>
#include <unordered_map>
#include <vector>

#include "amasia/bilateral.hpp"
#include "amasia/downsample.hpp"
#include "amasia/label.hpp"
#include "amasia/median.hpp"
#include "amasia/morphology.hpp"
#include "amasia/otsu.hpp"
#include "amasia/sobel.hpp"
#include "core/text/format.hpp"
#include "harness/inputs/patterns.hpp"
#include "harness/verification.hpp"
#include "tests/kernels/expected.hpp"
#include "tests/kernels/placed_batch.hpp"

namespace amasia::test {

/// Neighbours differ in level and contrast, so that a border, histogram or statistic that crosses between them shows.
template <class T>
std::vector<Image<T>> unlike_frames(Size size, std::size_t count, std::uint64_t seed = 1) {
  struct Kind {
    double gain, base;
  };
  constexpr std::array<Kind, 5> kKinds = {{{1, 0}, {1.0 / 16, 200}, {0, 9}, {1, 0}, {-1.0 / 3, 255}}};
  // 16-bit samples fill their range.
  constexpr double kScale = sizeof(T) == 2 ? 257 : 1;
  constexpr double kLeast = std::same_as<T, std::int16_t> ? -32768 : 0;
  std::vector<Image<T>> frames;
  for (std::uint64_t i = seed; i < seed + count; ++i) {
    const Kind kind = kKinds.at(i % kKinds.size());
    const Image<std::uint8_t> levels = i % kKinds.size() == 3 ? generate_scene(size, i) : generate_noise(size, i);
    const std::uint8_t* from = levels.data();
    T* to = frames.emplace_back(size).data();
    for (std::size_t at = 0, end = size.pixels(); at < end; ++at) {
      to[at] = static_cast<T>((from[at] * kind.gain + kind.base) * kScale + kLeast);
    }
  }
  return frames;
}

template <class Operation>
std::size_t inputs_of(const Operation& operation) {
  return AnyOperation(operation).form().inputs.size();
}

/// Runs a plan of one input or two.
template <class AnyTypedPlan, class Input, class Output>
void run_on(AnyTypedPlan& plan, const Input& first, const Input& second, Output&& output) {
  if constexpr (requires { plan.run(first, output); }) {
    plan.run(first, output);
  } else {
    plan.run(first, second, output);
  }
}

/// Its bytes are NaN as floats, and the largest value as counts.
DeviceBuffer poisoned_buffer(const Device& device, std::size_t bytes);

/// A plan, whose every run must give each frame what the reference gives that frame alone, and change nothing else. The
/// first run has the plan's own scratch, and later ones are lent theirs.
template <class Operation, class T = typename Operation::Input>
class BatchCheck {
 public:
  using Input = T;
  using Output = OutputOf<Operation, T>;

  BatchCheck(const Device& device, Variant variant, const Operation& operation, BatchSize size)
      : device_(device), operation_(operation), size_(size), plan_(device, size, operation, variant) {}

  [[nodiscard]] BatchSize output_size() const { return plan_.output_batch_size(); }

  /// The batch holds `frames` over and over. A second input starts one frame further on.
  void run(const std::vector<Image<Input>>& frames, const std::array<Placement, 2>& from, Placement to) {
    SCOPED_TRACE(testing::Message() << format_size(size_) << " from " << from[0] << " to " << to);
    std::vector<PlacedBatch> inputs;
    for (std::size_t i = 0; i < inputs_of(operation_); ++i) {
      PlacedBatch& input = inputs.emplace_back(device_, size_, SampleType::of<Input>(), from.at(i), kInputGuard);
      for (std::size_t j = 0; j < size_.frames; ++j) input.write_frame(j, frames[(i + j) % frames.size()].data());
      input.upload();
    }
    PlacedBatch output(device_, output_size(), SampleType::of<Output>(), to, kGuard);
    output.upload();
    if (std::exchange(has_run_, true)) plan_.use_scratch(poisoned_buffer(device_, plan_.scratch_bytes()));

    const std::size_t allocated = device_.runtime()->bytes_allocated();
    run_on(plan_, inputs.front().on_device<const Input>(), inputs.back().on_device<const Input>(),
           output.on_device<Output>());
    EXPECT_EQ(device_.runtime()->bytes_allocated(), allocated);

    output.download();
    compare(inputs, output);
    EXPECT_TRUE(output.guard_is_intact()) << "bytes outside the output changed";
    for (const PlacedBatch& input : inputs) EXPECT_TRUE(input.device_matches_host()) << "the input changed";
  }

  void run(const std::vector<Image<Input>>& frames, Placement (*place)(BatchSize) = packed) {
    run(frames, {place(size_), place(size_)}, place(output_size()));
  }

  void run_at_random(const std::vector<Image<Input>>& frames, Random& random, std::size_t misalignment) {
    const auto input = [&](std::size_t offset) {
      return random.one_in(8) ? overlapping_placement(random, size_) : random_placement(random, size_, offset);
    };
    const std::array from = {input(misalignment), input(random.between(0, 15))};
    run(frames, from, random_placement(random, output_size(), random.between(0, 15)));
  }

 private:
  static constexpr std::uint8_t kGuard = 0xCD;
  /// Around floats it is NaN, which shows even through a weight of 0.
  static constexpr std::uint8_t kInputGuard = std::floating_point<Input> ? 0xFF : kGuard;

  struct Judge {
    AnyImage reference;
    std::vector<double> tolerances;
  };

  /// `pixels` is a frame of each input.
  static auto reference_of(const Operation& operation, Size size, const Input* pixels) {
    const auto input = [&](std::size_t i) {
      return ImageView<const Input>{pixels + i * size.pixels(), size, size.cols};
    };
    if constexpr (requires { expected(operation, input(0)); }) {
      return expected(operation, input(0));
    } else if constexpr (requires { expected(operation, input(0), input(1)); }) {
      return expected(operation, input(0), input(1));
    } else {
      Image<Input> frame(size);
      std::copy_n(pixels, size.pixels(), frame.data());
      const AnyImage held(std::move(frame));
      const Problem problem = problem_for({operation, SampleType::of<T>()}, size);
      return Judge{problem.reference(held), problem.tolerances(held)};
    }
  }

  void compare(const std::vector<PlacedBatch>& inputs, const PlacedBatch& output) const {
    using Reference = decltype(reference_of(operation_, {}, nullptr));
    struct Known {
      Reference reference;
      std::string accepted;
    };
    // Large batches repeat a few frames, so each is worked out once.
    std::unordered_map<std::string, Known> known;
    const std::size_t pixels = size_.frame.pixels();
    Batch<Input> held({inputs.size(), size_.frame});
    Input* const source = held.data();
    Image<Output> actual(output_size().frame);
    for (std::size_t frame = 0; frame < size_.frames; ++frame) {
      for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].read_frame(frame, source + i * pixels);
      const auto [entry, is_new] = known.try_emplace(std::string(bytes_of(source, inputs.size() * pixels)));
      if (is_new) entry->second.reference = reference_of(operation_, size_.frame, source);
      output.read_frame(frame, actual.data());
      const std::string_view result = bytes_of(actual.data(), actual.size().pixels());
      if (result == entry->second.accepted) continue;
      ASSERT_TRUE(matches(actual, entry->second.reference)) << "in frame " << frame;
      entry->second.accepted = result;
    }
  }

  template <class Sample>
  static std::string_view bytes_of(const Sample* samples, std::size_t count) {
    return {reinterpret_cast<const char*>(samples), count * sizeof(Sample)};
  }

  [[nodiscard]] testing::AssertionResult matches(const Image<Output>& image, const Judge& judge) const {
    const AnyImage actual(Shape{image.size(), SampleType::of<Output>()});
    std::memcpy(actual.bytes(), image.data(), actual.shape().frame_bytes());
    const Agreement agreement = compare_images(actual, judge.reference, judge.tolerances);
    return testing::AssertionResult(agreement.holds()) << describe(agreement);
  }

  template <class Right>
  [[nodiscard]] testing::AssertionResult matches(const Image<Output>& image, const Image<Right>& reference) const {
    const Output* actual = image.data();
    const Right* right = reference.data();
    const auto [rows, cols] = reference.size();
    if (std::same_as<Right, Output> && bytes_of(actual, rows * cols) == bytes_of(right, rows * cols)) {
      return testing::AssertionSuccess();
    }
    for (std::size_t i = 0; i < rows * cols; ++i) {
      if (agrees(operation_, actual[i], right[i])) continue;
      return testing::AssertionFailure() << "row " << i / cols << ", column " << i % cols << " is " << +actual[i]
                                         << ", and should be " << +right[i];
    }
    return testing::AssertionSuccess();
  }

  Device device_;
  Operation operation_;
  BatchSize size_;
  Plan<Operation, T> plan_;
  bool has_run_ = false;
};

/// From one pixel up: mostly small, some wide or tall, and some that a vector or a tile fits exactly.
inline BatchSize random_batch_size(Random& random) {
  if (random.one_in(6)) return {random.between(1, 300), {random.between(1, 5), random.between(1, 20)}};
  if (random.one_in(6)) return {random.between(1, 4), {random.between(1, 20), random.between(400, 1100)}};
  const auto side = [&] { return random.one_in(3) ? 16 * random.between(1, 8) : random.between(1, 140); };
  return {random.between(1, 16), {side(), side()}};
}

/// Seeded random batches in random places, with the operation that `draw(random, frame size)` gives. Each plan runs
/// twice, on other data and in other places.
template <class T = void, class Draw>
void check_random_batches(const Device& device, Variant variant, std::size_t cases, const Draw& draw) {
  for (std::size_t index = 0; index < cases && !testing::Test::HasFailure(); ++index) {
    SCOPED_TRACE(testing::Message() << "case " << index);
    Random random(index);
    const BatchSize size = index == 0 ? BatchSize(3, {1, 1}) : random_batch_size(random);
    using Operation = decltype(draw(random, size.frame));
    using Input = std::conditional_t<std::is_void_v<T>, typename Operation::Input, T>;
    BatchCheck<Operation, Input> check(device, variant, draw(random, size.frame), size);
    for (std::size_t run = 2 * index; run < 2 * index + 2; ++run) {
      check.run_at_random(unlike_frames<Input>(size.frame, std::min<std::size_t>(size.frames + 1, 3), run), random,
                          run % 16);
    }
  }
}

/// Calls `visit` with one example of each operation.
template <class Visit>
void for_each_operation(const Visit& visit) {
  visit(Sobel{});
  visit(Histeq{});
  visit(Histogram{});
  visit(Downsample<std::uint8_t>{});
  visit(Downsample<float>{});
  visit(Canny{20, 600});
  visit(CannyFromGradients{1000, 60000});
  visit(Median{});
  visit(Bilateral<std::uint8_t>{});
  visit(Label{.threshold = 128});
  visit(Morphology{Morphology::tophat});
  visit(Otsu{});
  visit(Srad{.iterations = 3});
  visit(Convert<float, std::uint8_t>{});
}

/// One batch through each operation.
void check_every_operation(const Device& device, Variant variant, BatchSize size,
                           Placement (*place)(BatchSize) = packed);

}  // namespace amasia::test

#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "core/devices/backend.hpp"
#include "harness/algorithms/algorithm.hpp"
#include "tests/kernels/devices.hpp"

namespace amasia::test {

/// A variant on a device in some configuration: a vector target and thread count, or a kind of OpenCL work shape.
struct Target {
  std::string name;
  Variant variant;
  ListDevices devices;
  std::function<Device()> open;
};

inline std::ostream& operator<<(std::ostream& out, const Target& target) { return out << target.name; }

Backend backend_of(const Device& device);

/// Where an image lies in its buffer.
enum class Layout : std::uint8_t {
  allocated,  ///< as DeviceImage has it
  inset,      ///< inside a larger image, with rows still on 16-byte boundaries
  unaligned,  ///< inside a larger image, at an odd offset and stride
};

/// An image on a device, surrounded by bytes that must not change.
class GuardedImage {
 public:
  GuardedImage(const Device& device, Size size, SampleType type, Layout layout);

  [[nodiscard]] const Surface& surface() const { return image_; }
  [[nodiscard]] bool guard_is_intact() const;

 private:
  Runtime& runtime_;
  Memory memory_;
  Surface whole_;  ///< as bytes
  Surface image_;
};

/// Every test of this fixture runs on every target. It is skipped where the backend has no device.
class OnEveryTarget : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] const Device& device() const { return device_.front(); }
  [[nodiscard]] static Variant variant() { return GetParam().variant; }

  template <class Operation>
  [[nodiscard]] auto apply(const Operation& operation, const Image<typename Operation::Input>& image) const {
    Plan<Operation> plan(device(), image.size(), operation, variant());
    const DeviceImage<typename Operation::Input> input(device(), image.view());
    DeviceImage<OutputOf<Operation>> output(device(), plan.output_size());
    plan.run(input, output);
    return output.download();
  }

  /// Runs one plan on each input in turn. Every output must match the reference, and nothing else may change.
  void expect_reference(const Problem& problem, std::span<const AnyImage> inputs,
                        Layout input_layout = Layout::allocated, Layout output_layout = Layout::allocated) const;
  void expect_reference(const std::string& algorithm, const Arguments& arguments, AnyImage input) const;

  /// Seeded random sizes from 1x1 up, in every layout, with options drawn by `arguments(seed, size)`.
  void expect_reference_on_random_cases(const std::string& algorithm, int cases,
                                        const std::function<Arguments(std::uint64_t, Size)>& arguments) const;

 private:
  std::vector<Device> device_;  ///< one, after SetUp()
};

}  // namespace amasia::test

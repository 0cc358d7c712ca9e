#include "tests/kernels/targets.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "amasia/backends.hpp"
#include "amasia/openmp.hpp"
#include "core/arithmetic.hpp"
#include "core/plans/any_plan.hpp"
#include "core/text/format.hpp"
#include "harness/inputs/source.hpp"
#include "harness/verification.hpp"
#include "tests/support/images.hpp"

#ifdef AMASIA_HAS_CUDA
#include "amasia/cuda.hpp"
#endif
#ifdef AMASIA_HAS_OPENCL
#include "amasia/opencl.hpp"
#include "opencl/runtime/backend.hpp"
#endif

namespace amasia::test {
namespace {

constexpr std::uint8_t kGuard = 0xCD;

std::vector<Target> openmp_targets() {
  const auto opener = [](int threads, std::int64_t vectors) {
    return [=] {
      hwy::SetSupportedTargetsForTest(vectors);
      return openmp::open(threads);
    };
  };
  // Each count of threads and each vector target comes once, and not in every pairing.
  std::vector<Target> targets = {{"plain_x3", Variant::plain, openmp::devices, opener(3, 0)},
                                 {"tuned_x1", Variant::tuned, openmp::devices, opener(1, 0)},
                                 {"tuned_x7", Variant::tuned, openmp::devices, opener(7, 0)}};
  for (int threads = 2; const std::int64_t vectors : hwy::SupportedAndGeneratedTargets()) {
    targets.push_back({fmt::format("tuned_{}", hwy::TargetName(vectors)), Variant::tuned, openmp::devices,
                       opener(threads++, vectors)});
  }
  return targets;
}

INSTANTIATE_TEST_SUITE_P(openmp, OnEveryTarget, testing::ValuesIn(openmp_targets()),
                         [](const auto& test) { return test.param.name; });

#ifdef AMASIA_HAS_OPENCL
std::vector<Target> opencl_targets() {
  const auto native = [] { return opencl::open(); };
  // What a GPU of another vendor, or a CPU, would run, tried on whatever device there is.
  const auto portable = [](bool is_cpu) {
    Device device = opencl::open();
    runtime_of<opencl::Runtime>(device, "opencl")
        .set_traits({.is_cpu = is_cpu, .is_portable = true, .compute_units = 2});
    return device;
  };
  return {{"plain", Variant::plain, opencl::devices, native},
          {"tuned", Variant::tuned, opencl::devices, native},
          {"tuned_portable_gpu", Variant::tuned, opencl::devices, [=] { return portable(false); }},
          {"tuned_portable_cpu", Variant::tuned, opencl::devices, [=] { return portable(true); }}};
}

INSTANTIATE_TEST_SUITE_P(opencl, OnEveryTarget, testing::ValuesIn(opencl_targets()),
                         [](const auto& test) { return test.param.name; });
#endif

#ifdef AMASIA_HAS_CUDA
INSTANTIATE_TEST_SUITE_P(cuda, OnEveryTarget,
                         testing::Values(Target{"plain", Variant::plain, cuda::devices, [] { return cuda::open(); }},
                                         Target{"tuned", Variant::tuned, cuda::devices, [] { return cuda::open(); }}),
                         [](const auto& test) { return test.param.name; });
#endif

Size random_size(Random& random, int index) {
  // The first few are the smallest, and the widths that a vector or a tile fits exactly.
  constexpr std::array<Size, 8> kFixed = {{{1, 1}, {1, 70}, {70, 1}, {2, 2}, {3, 3}, {17, 17}, {64, 64}, {32, 128}}};
  if (static_cast<std::size_t>(index) < kFixed.size()) return kFixed.at(static_cast<std::size_t>(index));
  if (random.one_in(4)) return {random.between(1, 40), random.between(500, 1300)};
  return {random.between(1, 150), random.between(1, 150)};
}

/// Every target takes the same large images, whose references would be most of the tests' time.
AnyImage remembered_reference(const std::string& name, const Problem& problem, const AnyImage& input) {
  static std::map<std::pair<std::string, std::size_t>, AnyImage> references;
  const std::pair key(name, std::hash<std::string_view>()({input.bytes(), input.shape().frame_bytes()}));
  if (!references.contains(key)) references.emplace(key, problem.reference(input));
  return references.at(key);
}

}  // namespace

Backend backend_of(const Device& device) {
#ifdef AMASIA_HAS_CUDA
  if (device.info().backend == "cuda") return cuda::backend();
#endif
#ifdef AMASIA_HAS_OPENCL
  if (device.info().backend == "opencl") return opencl::backend();
#endif
  check_backend(device, "openmp");
  return openmp::backend();
}

GuardedImage::GuardedImage(const Device& device, Size size, SampleType type, Layout layout)
    : runtime_(*device.runtime()) {
  const std::size_t sample_bytes = type.bytes;
  const std::size_t row_bytes = size.cols * sample_bytes;
  std::size_t pitch = runtime_.lay_out(size, type).pitch;
  std::size_t left = 0;
  if (layout != Layout::allocated) {
    left = layout == Layout::inset ? 16 : 3 * sample_bytes;
    pitch = round_up(row_bytes, 16) + (layout == Layout::inset ? 32 : 7 * sample_bytes);
  }
  const std::size_t margin = layout == Layout::allocated ? 0 : 2;
  const Size whole{size.rows + 2 * margin, pitch};
  memory_ = runtime_.allocate(whole.pixels());
  runtime_.queue().fill(memory_.get(), kGuard, whole.pixels());
  whole_ = {&runtime_, memory_.get(), 0, pitch, SampleType::u8, whole};
  image_ = {&runtime_, memory_.get(), margin * pitch + left, pitch, type, size};
}

bool GuardedImage::guard_is_intact() const {
  // A row of bytes may be longer than an Image's can be.
  const detail::HostMemory copy = detail::allocate_host_memory(whole_.size.pixels());
  const ImageView<std::uint8_t> bytes{static_cast<std::uint8_t*>(copy.get()), whole_.size, whole_.size.cols};
  runtime_.queue().download(whole_, detail::host_surface(bytes));
  runtime_.queue().synchronize();
  for (std::size_t y = 0; y < image_.size.rows; ++y) {
    std::fill_n(bytes.data + image_.offset + y * image_.pitch, image_.row_bytes(), kGuard);
  }
  // Each byte equals the next. A loop, in this unoptimised file, would take minutes on the largest images.
  return bytes(0, 0) == kGuard && std::memcmp(bytes.data, bytes.data + 1, whole_.size.pixels() - 1) == 0;
}

void OnEveryTarget::SetUp() {
  if (has_device(GetParam().devices)) device_.push_back(GetParam().open());
}

// A fault in work that nothing waited for belongs to this test.
void OnEveryTarget::TearDown() {
  for (const Device& opened : device_) opened.synchronize();
}

void OnEveryTarget::expect_reference(const Problem& problem, std::span<const AnyImage> inputs, Layout input_layout,
                                     Layout output_layout) const {
  Runtime& runtime = *device().runtime();
  AnyPlan plan = allocated_plan(device(), problem.operation, problem.input.size, name_of(variant()));
  for (const AnyImage& pixels : inputs) {
    const GuardedImage input(device(), problem.input.size, problem.input.type, input_layout);
    const GuardedImage output(device(), problem.output.size, problem.output.type, output_layout);
    detail::upload(runtime, surface_of(pixels), input.surface());
    const std::size_t allocated = runtime.bytes_allocated();
    plan.run({input.surface(), output.surface()});
    EXPECT_EQ(runtime.bytes_allocated(), allocated);

    const auto fetch = [&](const GuardedImage& image, Shape shape) {
      AnyImage fetched(shape);
      detail::download(runtime, image.surface(), surface_of(fetched));
      EXPECT_TRUE(image.guard_is_intact());
      return fetched;
    };
    const Agreement agreement =
        compare_images(fetch(output, problem.output), problem.reference(pixels), problem.tolerances(pixels));
    EXPECT_TRUE(agreement.holds()) << describe(agreement);
    EXPECT_TRUE(compare_images(fetch(input, problem.input), pixels, 0).holds()) << "the input changed";
  }
}

void OnEveryTarget::expect_reference(const std::string& algorithm, const Arguments& arguments, AnyImage input) const {
  const Size size = input.shape().size;
  const std::string name = fmt::format("{} {} {}", algorithm, format_size(size), testing::PrintToString(arguments));
  SCOPED_TRACE(name);
  Problem problem = find_algorithm(algorithm).configure(arguments).at(size);
  problem.frame_reference = [known = remembered_reference(name, problem, input)](const auto&...) { return known; };
  expect_reference(problem, {&input, 1});
}

void OnEveryTarget::expect_reference_on_random_cases(
    const std::string& algorithm, int cases, const std::function<Arguments(std::uint64_t, Size)>& arguments) const {
  for (int index = 0; index < cases && !HasFailure(); ++index) {
    const auto seed = static_cast<std::uint64_t>(index);
    Random random(seed);
    const Size size = random_size(random, index);
    const Arguments options = arguments(seed, size);
    const auto layout = [&] { return random.pick({Layout::allocated, Layout::inset, Layout::unaligned}); };
    const std::array layouts = {layout(), layout()};
    SCOPED_TRACE(fmt::format("case {}: {}, layouts {} and {}, {}", index, format_size(size),
                             static_cast<int>(layouts[0]), static_cast<int>(layouts[1]),
                             testing::PrintToString(options)));
    const Setting setting = find_algorithm(algorithm).configure(options);
    const std::array inputs = {load({.pattern = "noise", .seed = seed}, {size, setting.input_type}),
                               load({.pattern = "scene", .seed = seed}, {size, setting.input_type})};
    expect_reference(setting.at(size), inputs, layouts[0], layouts[1]);
  }
}

}  // namespace amasia::test

// What follows from the signatures alone, so that a new operation or sample type is tested as soon as it is declared.

#include <fmt/format.h>

#include "core/plans/any_plan.hpp"
#include "core/text/sample_names.hpp"
#include "harness/inputs/source.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

void draw(Random& random, const Bounds& /*bounds*/, Size /*size*/, bool* flag) { *flag = random.one_in(2); }

/// One of the six lowest, since the larger ones are slow.
void draw(Random& random, const Bounds& bounds, Size /*size*/, int* whole) {
  const auto steps = static_cast<std::size_t>(std::min((bounds.most - bounds.least) / bounds.step, 5.0));
  *whole = static_cast<int>(bounds.least) + bounds.step * static_cast<int>(random.between(0, steps));
}

void draw(Random& random, const Bounds& bounds, Size /*size*/, std::uint8_t* choice) {
  *choice = static_cast<std::uint8_t>(random.between(0, static_cast<std::size_t>(bounds.most)));
}

void draw(Random& random, const Bounds& bounds, Size /*size*/, double* real) {
  *real = std::clamp(*real * random.pick({0.3, 1.0, 1.7}), bounds.least, bounds.most);
}

void draw(Random& random, const Bounds& bounds, Size size, std::optional<double>* real) {
  if (random.one_in(2)) draw(random, bounds, size, &real->emplace(1));
}

void draw(Random& random, const Bounds& /*bounds*/, Size size, std::optional<Region>* region) {
  const std::size_t top = random.between(0, size.rows - 1);
  const std::size_t left = random.between(0, size.cols - 1);
  if (random.one_in(2))
    *region = Region{top, random.between(top, size.rows - 1), left, random.between(left, size.cols - 1)};
}

template <class Visit>
void for_each_form(const Visit& visit) {
  for (const Signature& signature : signatures()) {
    for (const Form& form : signature.forms) {
      SCOPED_TRACE(fmt::format("{} of {}", signature.name, name_of(form.key.sample)));
      visit(AnyOperation(signature, form));
    }
  }
}

TEST_P(OnEveryTarget, EverySignatureHasItsKernels) {
  for_each_form([&](const AnyOperation& operation) {
    EXPECT_THAT(variants_of(device().runtime()->implementations(), operation.form().key),
                testing::Contains(name_of(variant())));
  });
}

TEST_P(OnEveryTarget, EverySignatureMatchesItsReferenceOnRandomParameters) {
  std::uint64_t seed = 0;
  for_each_form([&](const AnyOperation& defaults) {
    const FormKey key = defaults.form().key;
    const auto has_reference = [&](const Algorithm& algorithm) { return algorithm.has(key) && !algorithm.is_chain(); };
    if (std::ranges::none_of(algorithms(), has_reference)) return;
    for (const Layout layout : {Layout::inset, Layout::unaligned}) {
      Random random(++seed);
      const Size size{random.between(1, 90), random.between(1, 200)};
      AnyOperation operation = defaults;
      for (const Parameter& parameter : operation.describe().parameters)
        std::visit([&](auto* member) { draw(random, parameter.bounds, size, member); }, parameter.member);
      SCOPED_TRACE(fmt::format("{}, {}", format_size(size), testing::PrintToString(operation.facts(size))));
      const std::array inputs = {load({.pattern = "scene", .seed = seed}, {size, key.sample})};
      expect_reference(problem_for(operation, size), inputs, layout, layout);
    }
  });
}

TEST(EverySignatureRefusesNumbersOutOfBounds, openmp) {
  for_each_form([](const AnyOperation& defaults) {
    EXPECT_NO_THROW(defaults.check());
    for (std::size_t i = 0; i < AnyOperation(defaults).describe().parameters.size(); ++i) {
      AnyOperation operation = defaults;
      const Parameter parameter = operation.describe().parameters[i];
      const auto expect_refusal = [&](auto* member, auto value) {
        if (member == nullptr) return;
        *member = value;
        EXPECT_THAT([&] { operation.check(); }, refuses(fmt::format("{} must be", parameter.name))) << value;
      };
      const Bounds bounds = parameter.bounds;
      if (int* whole = parameter.as<int>()) {
        expect_refusal(whole, static_cast<int>(bounds.least) - 1);
        if (bounds.most != Bounds::kNone) expect_refusal(whole, static_cast<int>(bounds.most) + 1);
        if (bounds.step > 1) expect_refusal(whole, static_cast<int>(bounds.least) + 1);
      }
      for (const double real : {std::nextafter(bounds.least, -Bounds::kNone), 2 * bounds.most, std::nan("")}) {
        expect_refusal(parameter.as<double>(), real);
        expect_refusal(parameter.as<std::optional<double>>(), real);
      }
    }
  });
}

TEST_P(OnEveryTarget, APlanRefusesASampleTypeThatItsSignatureLacks) {
  EXPECT_THAT([&] { (Plan<Sobel, std::uint32_t>(device(), Size{3, 3})); }, refuses("sobel takes u8, not u32"));
  AnyPlan plan = allocated_plan(device(), Bilateral<float>{}, Size{3, 3}, name_of(variant()));
  const DeviceImage<std::uint32_t> counts(device(), Size{3, 3});
  DeviceImage<float> levels(device(), Size{3, 3});
  EXPECT_THAT([&] { plan.run({counts.view().surface(), levels.view().surface()}); },
              refuses("the input holds u32, but the plan needs f32"));
}

}  // namespace
}  // namespace amasia::test

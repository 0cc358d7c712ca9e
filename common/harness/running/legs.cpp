#include "harness/running/legs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace amasia {

Agreement verify_in_legs(const Problem& problem, const Legs& legs, const AnyImage& input, const AnyImage& output,
                         const std::function<AnyImage(const std::any& operation)>& run, const Say& say) {
  Progress progress("Verifying in legs", static_cast<std::size_t>(problem.steps) * problem.input.frames, say);
  Agreement all;
  AnyImage start = input;
  for (int done = 0; done < problem.steps && all.holds();) {
    const Problem leg = legs.shortened(std::min(legs.steps_each, problem.steps - done));
    const int reached = done + leg.steps;
    const AnyImage end = reached == problem.steps ? output : run(legs.shortened(reached).operation);
    const Agreement own = compare_images(end, leg.reference(start, progress.counter()), leg.tolerance);
    all = {own.tolerance, std::max(all.max_difference, own.max_difference), own.wrong_pixels,
           own.holds() ? "" : fmt::format("{}, in the leg from {} to {}", own.first_wrong, done, reached),
           all.legs + 1};
    start = end;
    done = reached;
  }
  return all;
}

}  // namespace amasia

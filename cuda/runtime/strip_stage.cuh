#pragma once

#include "cuda/runtime/launch.cuh"

namespace amasia::cuda {

/// A stage that gives each thread a strip. Its kernel has a form for aligned rows, and one for any.
template <class From, class To, class... Extras>
Stage in_strips_by_alignment(const char* name, Runtime& runtime, BatchSize size, const StripShape& shape, int threads,
                             void (*aligned)(Plane<const From>, Plane<To>, Strips, Extras...),
                             decltype(aligned) anywhere, Extras... extras) {
  const auto strips_for = [&](auto kernel) {
    return quickest_strips(size, shape, std::size_t{resident_blocks(runtime, kernel, threads)} * threads);
  };
  return {name, [=, &runtime, if_aligned = strips_for(aligned), if_not = strips_for(anywhere)](const Operands& images) {
            const auto in = plane_of<const From>(images.input());
            const auto out = plane_of<To>(images.output());
            const bool is_aligned = in.aligned && out.aligned;
            const Strips& strips = is_aligned ? if_aligned : if_not;
            launch(runtime, is_aligned ? aligned : anywhere, blocks_for(strips.count, threads), in, out, strips,
                   extras...);
          }};
}

}  // namespace amasia::cuda

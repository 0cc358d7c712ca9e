#pragma once

#include "core/planning/otsu_stages.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/samples.hpp"

namespace amasia::opencl {

/// For otsu_stages().
template <class T>
auto level_finder(Runtime& runtime) {
  using Parts = OtsuParts<T>;
  const Program program =
      runtime.compile(with_type<T>({{"otsu/levels.cl"}, {{"PARTS", int{Parts::kCount}}}, Parts::kGroup}));
  return [program, sum = program.kernel("sum_parts"), search = program.kernel("search_parts"),
          choose = program.kernel("choose_levels")](const Surface& counts, Piece<Split> splits, const Surface& levels) {
    sum(program.groups(Parts::kCount, counts.frames), counts, splits);
    search(program.groups(Parts::kCount, counts.frames), counts, splits);
    choose(program.groups(1, counts.frames), counts, splits, levels);
  };
}

}  // namespace amasia::opencl

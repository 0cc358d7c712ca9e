#pragma once

#include "core/planning/otsu_stages.hpp"
#include "cuda/runtime/backend.hpp"

namespace amasia::cuda {

/// The launches of core/groups/otsu_search.h, which both variants use.
template <class T>
class FindLevels {
 public:
  explicit FindLevels(const Runtime& runtime);

  void operator()(const Surface& counts, Piece<Split> splits, const Surface& levels) const;

 private:
  const Runtime& runtime_;
  bool overlap_;
};

}  // namespace amasia::cuda

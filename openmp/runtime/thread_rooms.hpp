#pragma once

#include <cstddef>

#include "openmp/runtime/backend.hpp"
#include "openmp/runtime/runs.hpp"

namespace amasia::openmp {

/// Scratch memory for each band of some work, for state that a caller's stack may be too small to hold.
class ThreadRooms {
 public:
  /// `total` is what Team::share() will be given.
  ThreadRooms(Workspace& workspace, Team team, std::size_t total, std::size_t bytes_each)
      : pitch_(round_up(bytes_each, kCacheLine)),
        memory_(workspace.scratch<std::byte>(team.bands_in(total, 1) * pitch_)) {}

  /// It starts on a cache line.
  [[nodiscard]] void* of(Band band) const { return memory_.get() + band.index * pitch_; }

 private:
  std::size_t pitch_;
  Piece<std::byte> memory_;
};

}  // namespace amasia::openmp

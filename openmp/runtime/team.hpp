// How work is shared between threads.

#pragma once

#include <omp.h>

#include <algorithm>
#include <cstddef>

#include "amasia/batch.hpp"
#include "openmp/runtime/lockstep.hpp"

namespace amasia::openmp {

/// The indices from `begin` up to `end` that are one thread's share of some work.
struct Band {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t index = 0;
  std::size_t count = 1;  ///< of all bands

  static Band part_of(std::size_t total, std::size_t index, std::size_t count) {
    return {total * index / count, total * (index + 1) / count, index, count};
  }
};

/// For a band of the rows of all frames, numbered in one list: calls `body(frame, its rows)` for each frame that has
/// any.
template <class Body>
void for_each_frame(Band band, std::size_t rows_each, const Body& body) {
  std::size_t frame = band.begin / rows_each;
  for (std::size_t at = band.begin; at < band.end && !is_interrupted(); at = ++frame * rows_each) {
    const std::size_t top = frame * rows_each;
    body(frame, Band{at - top, std::min(band.end - top, rows_each), band.index, band.count});
  }
}

/// The threads that run a device's plans.
struct Team {
  int threads = 1;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(threads); }

  /// Splits `total` indices into bands of at least `fewest`, and calls `body(band)` inside one parallel region.
  template <class Body>
  void share(std::size_t total, const Body& body, std::size_t fewest = 1) const {
    const std::size_t wanted = bands_in(total, fewest);
    Interruption* const interruption = Heeding::current();
    // Spare threads join and do nothing. libgomp ends those that a region leaves out, and new ones are slow to start.
#pragma omp parallel num_threads(wanted == 1 ? 1 : threads)
    {
      const auto index = static_cast<std::size_t>(omp_get_thread_num());
      const auto count = std::min(wanted, static_cast<std::size_t>(omp_get_num_threads()));
      const Heeding heeding(interruption);
      if (index < count) body(Band::part_of(total, index, count));
    }
    throw_if_interrupted();
  }

  /// The same for a body with barriers, which it passes as `body(band, lockstep)`.
  template <class Body>
  void share_in_step(std::size_t total, const Body& body, std::size_t fewest = 1) const {
    const std::size_t wanted = bands_in(total, fewest);
    Lockstep::LastBarrier last = Lockstep::kUndecided;
    share(wanted == 1 ? 1 : size(), [&](Band thread) {
      const std::size_t count = std::min(wanted, thread.count);
      Lockstep lockstep = thread.count == 1 ? Lockstep() : Lockstep(last, thread.index == 0);
      if (thread.index < count) body(Band::part_of(total, thread.index, count), lockstep);
      if (count < thread.count) lockstep.finish();
    });
  }

  [[nodiscard]] std::size_t bands_in(std::size_t total, std::size_t fewest) const {
    return std::clamp<std::size_t>(total / fewest, 1, size());
  }

  /// Calls `body(frame, thread)` for each of `frames` frames, inside one parallel region.
  template <class Body>
  void share_frames(std::size_t frames, const Body& body) const {
    share(frames, [&](Band band) {
      for (std::size_t frame = band.begin; frame < band.end && !is_interrupted(); ++frame) body(frame, band.index);
    });
  }

  /// Shares the rows of `frames` frames, and calls `body(frame, rows)` inside one parallel region.
  template <class Body>
  void share_rows(std::size_t frames, std::size_t rows_each, const Body& body) const {
    share(frames * rows_each, [&](Band band) { for_each_frame(band, rows_each, body); });
  }

  /// A thread that takes a frame through all its passes keeps it in its cache, and waits for nobody. This is how many
  /// frames, from the first, go whole to one thread each. The rest are fewer than the threads, and are split in bands.
  [[nodiscard]] std::size_t whole_frames(BatchSize batch) const {
    constexpr std::size_t kFewestPixelsToSplit = 128 * 128;
    if (batch.frames == 1) return 0;
    const std::size_t rest = batch.frames % size();
    const bool few_would_idle = 8 * (size() - rest) <= batch.frames;
    return few_would_idle || batch.frame.pixels() < kFewestPixelsToSplit ? batch.frames : batch.frames - rest;
  }
};

}  // namespace amasia::openmp

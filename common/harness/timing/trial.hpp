#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/devices/mirrored_table.hpp"
#include "harness/algorithms/problem.hpp"
#include "harness/timing/ceiling.hpp"
#include "harness/timing/stage_time.hpp"

namespace amasia {

inline constexpr std::uint8_t kPoison = 0xCD;  ///< as a float, about -4e8

/// A problem's images on a device, and the only code that times a pipeline over them.
class Trial {
 public:
  Trial(Timer& timer, const Problem& problem, const AnyImage& input, Packing layout = Packing::padded);

  /// Overwrites the output, so that pixels which the next execution leaves out cannot pass.
  void poison();

  /// Uploads the input until that much time has passed. A link's first transfers take several times as long.
  void warm_link(double seconds);

  /// One execution with its transfers: the time of the upload, of each stage and of the download.
  /// If `evictor` is given, it runs just before the counted stages, off the clock. A table that proves too small grows,
  /// and the execution is repeated.
  std::vector<StageTime> time_stages(const Stages& stages, CacheEvictor* evictor);

  /// One execution on the input that time_stages() uploaded: the time of the counted stages, as a single region.
  double time_compute(const Stages& stages, CacheEvictor* evictor);

  /// Queues the stages, with no transfers and no timer.
  void run(std::span<const Stage> stages) const;

  /// The output of the last time_stages().
  [[nodiscard]] AnyImage downloaded() const;
  /// The output as it is on the device now.
  AnyImage download();
  /// The output of one execution, with no timer, on the input that time_stages() uploaded.
  AnyImage output_of(const Stages& stages);

 private:
  [[nodiscard]] std::vector<StageTime> time_stages_once(const Stages& stages, CacheEvictor* evictor);
  void start_download();
  [[nodiscard]] std::span<const Stage> counted(const Stages& stages) const;

  Timer& timer_;
  Runtime& runtime_;
  std::vector<std::string> uncounted_;
  Shape output_shape_;
  OwnedSurface input_;
  OwnedSurface output_;
  OwnedSurface pinned_input_;
  OwnedSurface pinned_output_;
  std::optional<MirroredTable> table_;  ///< in place of the two outputs
};

}  // namespace amasia

// A variant's colour file plans three tasks in one function, since they differ in little but their kernel.

#pragma once

#include <array>

#include "core/operations/colour.hpp"
#include "core/plans/pipeline.hpp"

namespace amasia {

struct ColourTask {
  enum class Kind : std::uint8_t { split, merge, grey };

  Kind kind;
  int channels;
  BatchSize pixels;

  [[nodiscard]] std::size_t index() const { return static_cast<std::size_t>(kind); }
  [[nodiscard]] std::string name() const { return std::array{"split", "merge", "grey"}.at(index()); }
};

/// `Planner::plan<T>(runtime, task)` makes a pipeline.
template <class BackendRuntime, class Planner>
struct ColourTasks {
  template <class T>
  static Pipeline split(BackendRuntime& runtime, const SplitChannels& settings, BatchOf<T> size) {
    return Planner::template plan<T>(runtime, {ColourTask::Kind::split, settings.channels, size});
  }

  template <class T>
  static Pipeline merge(BackendRuntime& runtime, const MergeChannels& settings, BatchOf<T> size) {
    return Planner::template plan<T>(runtime, {ColourTask::Kind::merge, settings.channels, size});
  }

  template <class T>
  static Pipeline grey(BackendRuntime& runtime, const Grey& settings, BatchOf<T> size) {
    const BatchSize pixels(size.frames, pixels_of(size.frame, settings.channels));
    return Planner::template plan<T>(runtime, {ColourTask::Kind::grey, settings.channels, pixels});
  }

  /// Other samples are split and merged as those of their size.
  static Implementations all() {
    return implement(AMASIA_FOR_ALL_LEVELS(split), AMASIA_FOR_ALL_LEVELS(merge), AMASIA_FOR_ALL_LEVELS(grey));
  }
};

}  // namespace amasia

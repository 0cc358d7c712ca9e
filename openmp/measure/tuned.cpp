// Vectors find where the label changes along a row, and all other work is for a run and not for a pixel. A thread sums
// the objects that it meets in slots of its own, and adds one to the table only when another needs its slot. Bound by
// memory where runs are long.

#include <bit>
#include <span>
#include <tuple>

#include "openmp/measure/index.hpp"
#include "openmp/runtime/thread_rooms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/measure/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

constexpr std::size_t kSlots = 512;

/// A bit for each of 64 labels that differs from the one before it.
HWY_INLINE std::uint64_t changes_in(const unsigned* labels, std::size_t count) {
  const UInts d;
  std::uint64_t changes = 0;
  for (std::size_t i = 0; i < count; i += kLanes<UInts>) {
    std::uint64_t part = 0;
    hn::StoreMaskBits(d, hn::Ne(load_up_to(d, labels + i, count - i), load_up_to(d, labels + i - 1, count - i)),
                      reinterpret_cast<std::uint8_t*>(&part));
    changes |= part << i;
  }
  return changes;
}

/// Calls `visit(label, y, left, right)` for each run of a label other than 0.
template <class Visit>
HWY_INLINE void for_each_run(ImageView<const unsigned> labels, Band rows, const Visit& visit) {
  constexpr std::size_t kStep = 64;
  const std::size_t cols = labels.size.cols;
  const std::size_t ahead = prefetch_distance(labels);
  for (std::size_t y = rows.begin; y < rows.end && !is_interrupted(); ++y) {
    const unsigned* row = labels.row(y);
    std::size_t left = 0;
    const auto end_run = [&](std::size_t right) AMASIA_INLINED {
      if (row[left] != 0) visit(row[left], y, left, right);
      left = right;
    };
    for (std::size_t x = 1; x < cols; x += kStep) {
      for (std::size_t i = 0; i < kStep; i += kCacheLine / sizeof(*row)) prefetch(row + ahead + x + i);
      for (std::uint64_t rest = x + kStep <= cols ? changes_in(row + x, kStep) : changes_in(row + x, cols - x);
           rest != 0; rest &= rest - 1)
        end_run(x + static_cast<std::size_t>(std::countr_zero(rest)));
    }
    end_run(cols);
  }
}

HWY_FLATTEN void mark_band(const LabelIndex& index, BatchView<const unsigned> labels, Band band, unsigned level) {
  for_each_frame(band, labels.size.frame.rows, [&](std::size_t frame, Band rows) HWY_ATTR {
    for_each_run(labels.frame(frame), rows, [&](unsigned label, std::size_t, std::size_t, std::size_t) AMASIA_INLINED {
      mark_label(&index, static_cast<unsigned>(frame), label, level);
    });
  });
}

template <class T>
HWY_INLINE void add_intensities_of(Object& part, std::span<const T> run) {
  unsigned long sum = 0;
  T least = run.front();
  T greatest = run.front();
  for (const T intensity : run) {
    sum += intensity;
    least = std::min(least, intensity);
    greatest = std::max(greatest, intensity);
  }
  add_intensities(&part, sum, least, greatest);
}

template <class T>
HWY_FLATTEN void sum_band(const ObjectTable& table, BatchView<const unsigned> labels, BatchView<const T> intensities,
                          Band band, Object* slots) {
  std::fill_n(slots, kSlots, no_pixels(0, 0));
  for_each_frame(band, labels.size.frame.rows, [&](std::size_t frame, Band rows) HWY_ATTR {
    for_each_run(labels.frame(frame), rows,
                 [&](unsigned label, std::size_t y, std::size_t left, std::size_t right) AMASIA_INLINED {
                   Object& part = slots[(label + label / kSlots) % kSlots];
                   if (part.label != label || part.frame != frame) {
                     if (part.label != 0) add_to_table(&table, &part);
                     part = no_pixels(static_cast<unsigned>(frame), label);
                   }
                   add_run(&part, static_cast<unsigned>(y), static_cast<unsigned>(left), static_cast<unsigned>(right));
                   if constexpr (kHasIntensities<T>) {
                     const T* run = &intensities.frame(frame)(y, left);
                     prefetch(run + 2 * intensities.stride);
                     add_intensities_of<T>(part, {run, right - left});
                   } else {
                     add_intensities(&part, 0, 0, 0);
                   }
                 });
  });
  for (const Object& part : std::span(slots, kSlots)) {
    if (part.label != 0) add_to_table(&table, &part);
  }
}

// Highway cannot export a template.
auto summers() { return std::tuple(&sum_band<std::uint32_t>, &sum_band<std::uint8_t>, &sum_band<std::uint16_t>); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(mark_band);
HWY_EXPORT(summers);

template <class T>
Pipeline plan_measure(Runtime& runtime, const Measure& /*measure*/, BatchOf<T> size, Workspace& workspace) {
  const LabelIndexMemory memory(workspace, size);
  const Team team = runtime.team();
  const std::size_t rows = size.frames * size.frame.rows;
  const ThreadRooms rooms(workspace, team, rows, HWY_NAMESPACE::kSlots * sizeof(Object));
  const auto sum = std::get<decltype(&HWY_NAMESPACE::sum_band<T>)>(HWY_DYNAMIC_DISPATCH(summers)());
  MeasureSteps steps = index_steps(team, memory);
  steps.mark = [=](const Surface& labels, unsigned level) {
    team.share(rows, [&](Band band) {
      HWY_DYNAMIC_DISPATCH(mark_band)(index_in(memory), batch_of<const unsigned>(labels), band, level);
    });
  };
  steps.sum = [=](const Operands& operands) {
    team.share(rows, [&](Band band) {
      sum(table_in(memory, operands), batch_of<const unsigned>(operands.input()),
          batch_of<const T>(operands.inputs().back()), band, static_cast<Object*>(rooms.of(band)));
    });
  };
  return measure_stages(runtime, memory, steps);
}

}  // namespace

Implementations tuned_measure() {
  return vectorized(implement(plan_measure<std::uint32_t>, plan_measure<std::uint8_t>, plan_measure<std::uint16_t>));
}

}  // namespace amasia::openmp
#endif

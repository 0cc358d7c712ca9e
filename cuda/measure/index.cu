#include "cuda/measure/index.cuh"

namespace amasia::cuda {
namespace {

constexpr int kLargeGroup = 1024;
constexpr unsigned kClearingThreads = 256;

template <int kThreads>
__global__ void __launch_bounds__(kThreads) rank_bits(typename Indexing<kThreads>::LabelIndex index, unsigned level) {
  take_turn();
  Indexing<kThreads>::rank_bits(&index, blockIdx.x, level, nullptr);
}

__global__ void __launch_bounds__(kLargeGroup)
    place_frames(Indexing<kLargeGroup>::LabelIndex index, TableHeader* header, bool continues) {
  take_turn();
  Indexing<kLargeGroup>::place_frames(&index, header, continues, nullptr);
}

__global__ void clear_rows(Summing::ObjectTable table) {
  take_turn();
  Summing::clear_rows(&table, thread_index(), gridDim.x * blockDim.x);
}

template <int kThreads>
auto ranking(const Runtime& runtime, const LabelIndexMemory& memory, bool overlap) {
  return [=, &runtime](unsigned level) {
    launch_early(overlap, runtime, rank_bits<kThreads>, {memory.tree.frames, kThreads},
                 index_in<typename Indexing<kThreads>::LabelIndex>(memory), level);
  };
}

}  // namespace

Summing::ObjectTable table_in(const LabelIndexMemory& memory, const Operands& operands) {
  const TableView<Object> table = table_of<Object>(operands.output());
  return {index_in(memory), table.rows, table.capacity, static_cast<unsigned>(operands.first_frame())};
}

MeasureSteps index_steps(const Runtime& runtime, const LabelIndexMemory& memory) {
  const bool overlap = has_hopper_code(runtime, clear_rows);
  MeasureSteps steps{.rank = ranking<kWarp>(runtime, memory, overlap)};
  if (memory.has_long_sums()) steps.rank = ranking<kLargeGroup>(runtime, memory, overlap);
  steps.make_rows = [=, &runtime](const Operands& operands) {
    launch_early(overlap, runtime, place_frames, {1, kLargeGroup}, index_in<Indexing<kLargeGroup>::LabelIndex>(memory),
                 table_of<Object>(operands.output()).header, operands.first_frame() > 0);
    launch_early(overlap, runtime, clear_rows, {2U * runtime.info().compute_units, kClearingThreads},
                 table_in(memory, operands));
  };
  return steps;
}

}  // namespace amasia::cuda

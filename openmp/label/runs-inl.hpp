// Passes over the nodes of a row's runs, a vector at a time.

#if defined(AMASIA_LABEL_RUNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AMASIA_LABEL_RUNS_INL
#undef AMASIA_LABEL_RUNS_INL
#else
#define AMASIA_LABEL_RUNS_INL
#endif

#include <bit>
#include <span>

#include "core/kernels/forest.hpp"
#include "openmp/runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {

inline constexpr Node kNoNode = ~Node{0};
/// Marks a label, less 1, where a parent was.
inline constexpr Node kNumbered = Node{1} << 31;

/// Gives the runs that have kNoNode the nodes from `next` on. Returns the node after those.
HWY_INLINE Node give_new_nodes(std::span<Node> runs, Node next) {
  const UInts d;
  const auto earlier_lanes = (hn::Set(d, 1) << hn::Iota(d, 0)) - hn::Set(d, 1);
  std::size_t i = 0;
  for (; i + kLanes<UInts> <= runs.size(); i += kLanes<UInts>) {
    const auto nodes = hn::LoadU(d, &runs[i]);
    std::uint64_t are_new = 0;
    hn::StoreMaskBits(d, nodes == hn::Set(d, kNoNode), reinterpret_cast<std::uint8_t*>(&are_new));
    const auto ranks = hn::PopulationCount(hn::Set(d, static_cast<Node>(are_new)) & earlier_lanes);
    hn::StoreU(hn::Min(nodes, hn::Set(d, next) + ranks), d, &runs[i]);
    next += static_cast<Node>(std::popcount(are_new));
  }
  for (Node& run : runs.subspan(i)) {
    const Node is_new = run == kNoNode ? 1 : 0;
    run = std::min(run, next);
    next += is_new;
  }
  return next;
}

/// Replaces each run's node with its label. A node's parent is its root, and a root's is kNumbered.
HWY_INLINE void find_labels(const Node* parents, std::span<Node> runs) {
  const UInts d;
  std::size_t i = 0;
  for (; i + kLanes<UInts> <= runs.size(); i += kLanes<UInts>) {
    const auto nodes = hn::LoadU(d, &runs[i]);
    const auto roots = hn::Min(nodes, hn::GatherIndex(d, parents, hn::BitCast(Ints(), nodes)));
    hn::StoreU(hn::GatherIndex(d, parents, hn::BitCast(Ints(), roots)) - hn::Set(d, kNumbered - 1), d, &runs[i]);
  }
  for (Node& run : runs.subspan(i)) run = parents[std::min(run, parents[run])] - (kNumbered - 1);
}

}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// A run of foreground takes the node of the first run that it touches above, or else a new one. So the forest (see
// core/kernels/forest.hpp) stays far smaller than the runs. Nodes are made in raster order, so a root belongs to its
// component's first run. A thread joins its band without atomics, and then its first row with the band above. The bands
// count their roots, number them, and write each pixel once. Bound by memory where runs are long, and by the work for
// each run where they are short.

#include <numeric>
#include <span>
#include <utility>

#include "amasia/label.hpp"
#include "openmp/label/spaces.hpp"
#include "openmp/runtime/atomics.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "openmp/label/tuned.cpp"
#include <hwy/foreach_target.h>

#include "openmp/label/pixels-inl.hpp"
#include "openmp/label/runs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace amasia::openmp::HWY_NAMESPACE {
namespace {

/// For the nodes that no other thread touches.
struct Unshared {
  static Node load(const Node& node) { return node; }
  static void store(Node& node, Node value) { node = value; }
  static bool swap_if(Node& node, Node /*expected*/, Node value) {
    node = value;
    return true;
  }
};

/// Joins that wait their turn. Whether a contact needs one cannot be predicted, so noting it takes no branch.
class PendingJoins {
 public:
  explicit PendingJoins(Node* parents) : parents_(parents) {}

  HWY_INLINE void add(Node a, Node b) {
    pairs_[count_] = std::uint64_t{a} << 32 | b;
    count_ += a != b ? 1 : 0;
    if (count_ == kMost) join_all();
  }

  HWY_INLINE void join_all() {
    for (const std::uint64_t pair : std::span(pairs_, std::exchange(count_, 0)))
      unite<Unshared>(parents_, static_cast<Node>(pair >> 32), static_cast<Node>(pair));
  }

 private:
  static constexpr std::size_t kMost = 256;

  Node* parents_;
  unsigned long long count_ = 0;  // of another type than the pairs, so that it can stay in a register
  std::uint64_t pairs_[kMost];
};

HWY_INLINE Node count_bits(Word bits) { return static_cast<Node>(std::popcount(bits)); }

/// One thread's part in labelling a frame.
class BandLabeller {
 public:
  /// The band starts on an even row. No two new nodes' runs touch, so they need at most one node for two pixels.
  BandLabeller(const Label& label, const LabelSpace& space, Band band, std::size_t cols)
      : label_(label),
        space_(space),
        band_(band),
        runs_(space.runs + band.begin * ceil_div(cols, 2)),
        first_(static_cast<Node>(band.begin / 2 * cols)),
        end_(first_) {}

  /// `count`, unless it is null, gets the frame's number of components.
  template <class T>
  void run(ImageView<const T> in, ImageView<std::uint32_t> out, std::uint32_t* count, bool stream, Lockstep& lockstep) {
    join_inside(in);
    if (!lockstep.wait()) return;
    if (band_.index > 0) {
      for_each_contact(band_.begin, runs_, space_.bands[band_.index - 1].last_row,
                       [&](Node own, Node above) AMASIA_INLINED { unite<Atomics>(space_.parents, own, above); });
    }
    if (!lockstep.wait()) return;
    space_.bands[band_.index].roots = point_at_roots();
    if (!lockstep.wait()) return;
    const std::uint32_t so_far = number_roots();
    if (count != nullptr && band_.index + 1 == band_.count) *count = so_far;
    if (lockstep.wait()) write(out, stream);
  }

 private:
  /// Calls `visit` with the nodes of each pair of runs that touch, from row `y` and the one above. It may change the
  /// first.
  template <class Own, class Visit>
  HWY_INLINE void for_each_contact(std::size_t y, Own* runs_here, const Node* runs_above, const Visit& visit) const {
    const Word* here = space_.foreground.row(y);
    const Word* above = space_.foreground.row(y - 1);
    const bool at_corners = label_.connectivity == 8;
    Word before_here = 0;
    Word before_above = 0;
    for (std::size_t i = 0; i < space_.foreground.size.cols; ++i) {
      const Word starts_here = run_starts(here[i], before_here);
      const Word starts_above = run_starts(above[i], before_above);
      for (Word rest = run_contacts(here[i], above[i], at_corners, before_here, before_above); rest != 0;
           rest &= rest - 1) {
        const Word so_far = rest ^ (rest - 1);
        visit(*(runs_here + count_bits(starts_here & so_far) - 1),
              *(runs_above + count_bits(starts_above & so_far) - 1));
      }
      runs_here += count_bits(starts_here);
      runs_above += count_bits(starts_above);
      before_here = here[i] >> (kWordPixels - 1);
      before_above = above[i] >> (kWordPixels - 1);
    }
  }

  [[nodiscard]] HWY_INLINE Node count_runs(std::size_t y) const {
    Node runs = 0;
    Word before = 0;
    for (const Word word : std::span(space_.foreground.row(y), space_.foreground.size.cols)) {
      runs += count_bits(run_starts(word, before));
      before = word >> (kWordPixels - 1);
    }
    return runs;
  }

  template <class T>
  HWY_FLATTEN void join_inside(ImageView<const T> in) {
    const T threshold = threshold_as<T>(label_.threshold);
    const Node* parents = space_.parents;
    const std::size_t ahead = prefetch_distance(in);
    PendingJoins joins(space_.parents);
    std::span<Node> above(runs_, 0);
    for (std::size_t y = band_.begin; y < band_.end; ++y) {
      find_foreground(in.row(y), in.size.cols, ahead, threshold, space_.foreground.row(y));
      const std::span<Node> row(above.data() + above.size(), count_runs(y));
      std::ranges::fill(row, kNoNode);
      if (y > band_.begin) {
        // Reading a run's node back would make the processor guess whether it has just been written.
        const Node* last_run = nullptr;
        Node last_node = 0;
        for_each_contact(y, row.data(), above.data(), [&](Node& own, Node other) AMASIA_INLINED {
          const Node node = parents[other];
          const Node differs = (last_node ^ node) & -Node{&own == last_run};
          own = last_node = node;
          last_run = &own;
          joins.add(node ^ differs, node);
        });
        joins.join_all();
      }
      const Node next = give_new_nodes(row, end_);
      std::iota(space_.parents + end_, space_.parents + next, end_);
      end_ = next;
      above = row;
    }
    space_.bands[band_.index].last_row = above.data();
  }

  /// Returns how many roots the band has. A parent is an earlier node, so inside the band it has had its turn.
  [[nodiscard]] std::uint32_t point_at_roots() const {
    Node* parents = space_.parents;
    std::uint32_t roots = 0;
    for (Node node = first_, end = end_; node < end; ++node) {
      Node root = parents[node];
      if (root >= first_) {
        root = parents[root];
      } else {
        for (Node next = 0; (next = Atomics::load(parents[root])) != root;) root = next;
      }
      Atomics::store(parents[node], root);
      roots += root == node ? 1 : 0;
    }
    return roots;
  }

  /// Returns how many there are up to the band's end.
  [[nodiscard]] std::uint32_t number_roots() const {
    Node number = kNumbered;
    for (std::size_t i = 0; i < band_.index; ++i) number += space_.bands[i].roots;
    for (Node node = first_, end = end_; node < end; ++node) {
      const Node root = space_.parents[node];
      space_.parents[node] = root == node ? number : root;
      number += root == node ? 1 : 0;
    }
    return number - kNumbered;
  }

  HWY_FLATTEN void write(ImageView<std::uint32_t> out, bool stream) const {
    const Node* parents = space_.parents;
    Node* runs = runs_;
    for (std::size_t y = band_.begin; y < band_.end; ++y) {
      const std::span<Node> row(runs, count_runs(y));
      find_labels(parents, row);
      spread_labels(space_.foreground.row(y), runs, out.row(y), out.size.cols, stream);
      runs += row.size();
    }
    hwy::FlushStream();
  }

  Label label_;
  LabelSpace space_;
  Band band_;
  Node* runs_;
  // The band's nodes.
  Node first_;
  Node end_;
};

template <class T>
void label_band(const Label& label, const LabelSpace& space, ImageView<const T> in, ImageView<std::uint32_t> out,
                std::uint32_t* count, Band band, bool stream, Lockstep& lockstep) {
  BandLabeller(label, space, band, in.size.cols).run(in, out, count, stream, lockstep);
}

// Highway cannot export a template.
auto labellers() { return std::tuple(AMASIA_FOR_ALL_LEVELS(&label_band)); }

}  // namespace
}  // namespace amasia::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amasia::openmp {
namespace {

HWY_EXPORT(labellers);

template <class T>
Pipeline plan_label(Runtime& runtime, const Label& label, BatchOf<T> size, Workspace& workspace) {
  const Team team = runtime.team();
  const std::size_t rows = size.frame.rows;
  const std::size_t whole = team.whole_frames(size);
  const LabelSpaces spaces(workspace, size.frame, std::clamp<std::size_t>(whole, 1, team.size()),
                           std::min(team.size(), rows));
  const bool stream = runtime.should_stream(size.pixels() * sizeof(std::uint32_t));
  const auto label_part = std::get<decltype(&HWY_NAMESPACE::label_band<T>)>(HWY_DYNAMIC_DISPATCH(labellers)());
  return {{"labels", [=](const Operands& images) {
             const auto in = batch_of<const T>(images.input());
             const auto out = batch_of<std::uint32_t>(images.output());
             const auto count = [&](std::size_t frame) {
               return images.has_output(1) ? batch_of<std::uint32_t>(images.output(1)).frame(frame).data : nullptr;
             };
             if (whole > 0) {
               team.share_frames(whole, [&](std::size_t frame, std::size_t thread) {
                 Lockstep alone;
                 label_part(label, spaces[thread], in.frame(frame), out.frame(frame), count(frame), {0, rows}, stream,
                            alone);
               });
             }
             for (std::size_t frame = whole; frame < size.frames; ++frame) {
               team.share_in_step(ceil_div(rows, 2), [&](Band pairs, Lockstep& lockstep) {
                 const Band band{2 * pairs.begin, std::min(2 * pairs.end, rows), pairs.index, pairs.count};
                 label_part(label, spaces[0], in.frame(frame), out.frame(frame), count(frame), band, stream, lockstep);
               });
             }
           }}};
}

}  // namespace

Implementations tuned_label() { return vectorized(implement(AMASIA_FOR_ALL_LEVELS(plan_label))); }

}  // namespace amasia::openmp
#endif

#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "core/devices/surfaces.hpp"
#include "core/plans/whole_call.hpp"

namespace amasia {

/// A piece of a plan's memory. It has its place only once the plan runs, and may move between runs.
template <class T = void>
class Piece {
 public:
  explicit Piece(const Memory& place) : place_(&place) {}

  /// The backend's own handle.
  [[nodiscard]] T* get() const { return static_cast<T*>(place_->get()); }

 private:
  const Memory* place_;
};

/// Frames in such a piece.
class ImagePiece {
 public:
  ImagePiece(Piece<> memory, const Surface& layout) : memory_(memory), layout_(layout) {}

  [[nodiscard]] BatchSize size() const { return layout_.batch_size(); }
  [[nodiscard]] Surface surface() const {
    Surface placed = layout_;
    placed.memory = memory_.get();
    return placed;
  }

 private:
  Piece<> memory_;
  Surface layout_;
};

/// A plan's memory. A variant asks for its pieces while it is planned, and they are allocated afterwards.
///
/// *Scratch* may hold anything when a run begins, so the caller can lend it. *State* lasts from run to run, and is
/// always the plan's own.
class Workspace {
 public:
  /// The steps of a chain during which some scratch is in use.
  struct Lifetime {
    std::size_t first = 0;
    std::size_t last = SIZE_MAX;
  };

  Workspace(detail::Runtime& runtime, std::size_t frames_in_call) : runtime_(runtime), call_(frames_in_call) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  WholeCall& call() { return call_; }

  template <class T>
  Piece<T> scratch(std::size_t count) {
    return Piece<T>(add_scratch(count * sizeof(T), false));
  }
  template <class T>
  ImagePiece scratch_image(BatchSize size, Packing packing = Packing::padded) {
    return scratch_image(size, SampleType::of<T>(), packing);
  }
  ImagePiece scratch_image(BatchSize size, SampleType type, Packing packing = Packing::padded);
  /// For the scratch that is asked for from now on. Pieces whose lifetimes do not meet may share their bytes.
  void set_lifetime(Lifetime lifetime);

  /// State that starts as zeros.
  template <class T>
  Piece<T> zeros(std::size_t count) {
    return Piece<T>(state_.emplace_back(count * sizeof(T), true).place);
  }
  template <class T>
  ImagePiece zero_image(BatchSize size, Packing packing) {
    return zero_image(size, SampleType::of<T>(), packing);
  }
  /// State that starts as a copy of `values`.
  template <class T>
  Piece<T> constants(const std::vector<T>& values) {
    const std::span bytes = std::as_bytes(std::span(values));
    return Piece<T>(state_.emplace_back(bytes.size(), false, std::vector(bytes.begin(), bytes.end())).place);
  }
  /// Counts memory that a user's own kernel has allocated by itself.
  void count_foreign(std::size_t bytes) { foreign_bytes_ += bytes; }

  void allocate_state();
  /// Each piece is an allocation, so that a memory checker sees its ends, and OpenCL's limit for a buffer goes further.
  /// But pieces with lifetimes lie in one arena.
  void allocate_scratch();
  /// Throws InputError for a buffer that is too small, or of another device.
  void lend_scratch(const detail::OwnedSurface& buffer);

  /// What a buffer must have to be lent, wherever it starts.
  [[nodiscard]] std::size_t scratch_bytes() const;
  /// Its state and its scratch, whether they have been allocated or not.
  [[nodiscard]] std::size_t needed_bytes() const;
  /// What the plan itself has allocated.
  [[nodiscard]] std::size_t own_bytes() const;
  [[nodiscard]] bool has_scratch() const { return scratch_.empty() || scratch_.back().place.get() != nullptr; }
  /// It has no memory unless the scratch is lent.
  [[nodiscard]] const Surface& lent() const { return lent_.surface; }

 private:
  struct Need {
    explicit Need(std::size_t count, bool cleared = false, std::vector<std::byte> first = {})
        : bytes(count), is_cleared(cleared), contents(std::move(first)) {}

    std::size_t bytes;
    bool is_cleared;
    std::vector<std::byte> contents;
    Memory place;
    std::vector<Lifetime> uses;  ///< of the pieces of scratch that share it
  };
  using Needs = std::deque<Need>;

  ImagePiece zero_image(BatchSize size, SampleType type, Packing packing);
  const Memory& add_scratch(std::size_t bytes, bool is_cleared);
  void place_scratch(void* buffer);
  void allocate(Needs& needs);

  detail::Runtime& runtime_;
  WholeCall call_;
  detail::OwnedSurface lent_;
  Memory arena_;  ///< it outlives its parts
  Needs scratch_;
  Needs state_;
  std::size_t foreign_bytes_ = 0;
  Lifetime lifetime_;
  bool has_lifetimes_ = false;
};

}  // namespace amasia

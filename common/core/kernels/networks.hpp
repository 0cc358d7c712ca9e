// Sorting networks, built at compile time. A network is a fixed list of minima and maxima, so it has no branches, and
// works on every lane of a vector at once.

#pragma once

#include <cstddef>

namespace amasia {

/// A list that can outlive compilation, which a std::vector cannot.
template <class T, std::size_t kCapacity>
struct FixedList {
  T items[kCapacity]{};
  std::size_t size = 0;

  constexpr void add(const T& item) { items[size++] = item; }
  constexpr const T& operator[](std::size_t index) const { return items[index]; }
  [[nodiscard]] constexpr const T* begin() const { return items; }
  [[nodiscard]] constexpr const T* end() const { return items + size; }

  /// At most `count` items from `first` on, which stand `apart` from each other.
  [[nodiscard]] constexpr FixedList part(std::size_t first, std::size_t count, std::size_t apart = 1) const {
    FixedList chosen;
    for (std::size_t i = first; i < size && chosen.size < count; i += apart) chosen.add(items[i]);
    return chosen;
  }
};

/// Names a value. A network's inputs come first, and then the two results of each comparator.
using Wire = std::size_t;
using Wires = FixedList<Wire, 36>;

/// Makes the compiler work a wire out, so that an array of values can live in registers.
template <Wire kIndex>
inline constexpr Wire kWire = kIndex;

struct Comparator {
  Wire a = 0;
  Wire b = 0;
  // Whether anything uses the lesser and the greater.
  bool gives_low = false;
  bool gives_high = false;
};

struct Network {
  static constexpr std::size_t kMostComparators = 768;
  static constexpr std::size_t kMostInputs = 192;

  std::size_t inputs = 0;
  FixedList<Comparator, kMostComparators> comparators;
  FixedList<Wire, kMostInputs> outputs;

  /// The lesser result of a comparator. The next wire is the greater.
  [[nodiscard]] constexpr Wire low_of(std::size_t comparator) const { return inputs + 2 * comparator; }
  [[nodiscard]] constexpr std::size_t wires() const { return low_of(comparators.size); }
};

class NetworkBuilder {
 public:
  constexpr explicit NetworkBuilder(std::size_t inputs) { network_.inputs = inputs; }

  /// The next inputs.
  constexpr Wires take(std::size_t count) {
    Wires wires;
    while (wires.size < count) wires.add(taken_++);
    return wires;
  }

  /// Makes these the next outputs.
  constexpr void give(const Wires& wires) {
    for (const Wire wire : wires) network_.outputs.add(wire);
  }

  /// Batcher's odd-even merge of two sorted lists of any lengths.
  constexpr Wires merge(const Wires& a, const Wires& b) {  // NOLINT(misc-no-recursion): each call halves the lists
    if (a.size == 0 || b.size == 0) return a.size == 0 ? b : a;
    Wires merged;
    const auto add_in_order = [&](Wire first, Wire second) {
      const Wire low = compare(first, second);
      merged.add(low);
      merged.add(low + 1);
    };
    if (a.size + b.size == 2) {
      add_in_order(a[0], b[0]);
      return merged;
    }
    const Wires evens = merge(a.part(0, a.size, 2), b.part(0, b.size, 2));
    const Wires odds = merge(a.part(1, a.size, 2), b.part(1, b.size, 2));
    merged.add(evens[0]);
    for (std::size_t i = 0; merged.size < a.size + b.size; ++i) {
      if (i < odds.size && i + 1 < evens.size) {
        add_in_order(odds[i], evens[i + 1]);
      } else {
        merged.add(i < odds.size ? odds[i] : evens[i + 1]);
      }
    }
    return merged;
  }

  constexpr Wires sort(const Wires& wires) {  // NOLINT(misc-no-recursion): each call halves the list
    if (wires.size < 2) return wires;
    const Wires first_half = sort(wires.part(0, wires.size / 2));
    return merge(first_half, sort(wires.part(wires.size / 2, wires.size)));
  }

  /// The median of two sorted lists, of which `longer` has one more than `shorter`.
  constexpr Wires median(const Wires& longer, const Wires& shorter) {
    Wire least = longer[shorter.size];
    for (std::size_t i = 0; i < shorter.size; ++i) {
      least = compare(least, compare(longer[shorter.size - 1 - i], shorter[i]) + 1);
    }
    return {{least}, 1};
  }

  /// Marks the results that lead to an output.
  [[nodiscard]] constexpr Network finish() {
    bool is_used[Network::kMostInputs + 2 * Network::kMostComparators]{};
    for (const Wire wire : network_.outputs) is_used[wire] = true;
    for (std::size_t i = network_.comparators.size; i-- > 0;) {
      Comparator& own = network_.comparators.items[i];
      own.gives_low = is_used[network_.low_of(i)];
      own.gives_high = is_used[network_.low_of(i) + 1];
      if (own.gives_low || own.gives_high) is_used[own.a] = is_used[own.b] = true;
    }
    return network_;
  }

 private:
  /// Returns the lesser's wire.
  constexpr Wire compare(Wire a, Wire b) {
    network_.comparators.add({a, b});
    return network_.low_of(network_.comparators.size - 1);
  }

  Network network_;
  Wire taken_ = 0;
};

}  // namespace amasia

#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "core/streams/any_stream.hpp"
#include "python/native/operation.hpp"
#include "python/native/places.hpp"

namespace amasia::python {

/// A stream of a chain that Python has traced. After an error it must not be used again.
class TracedStream {
 public:
  /// An operation, the dtype that chooses its form, its interleaved channels, and the values that it takes. The
  /// chain's inputs are the first values, and each step adds two: its output, and its optional one.
  using Step = std::tuple<const Operation*, std::string, int, std::vector<std::size_t>>;

  /// `inputs` are dtypes. Without a `gpu`, it runs on the host.
  TracedStream(const std::vector<std::string>& inputs, const std::vector<Step>& steps,
               const std::vector<std::size_t>& outputs, std::size_t rows, std::size_t cols, std::size_t most_frames,
               const std::string& variant, std::optional<int> threads, std::optional<int> gpu);
  TracedStream(const TracedStream&) = delete;
  TracedStream& operator=(const TracedStream&) = delete;
  ~TracedStream() { close(); }

  [[nodiscard]] std::size_t bytes() const;

  /// Before the first of that many frames. Returns how many a piece has.
  std::size_t begin_call(std::size_t frames);
  /// Takes the inputs, and the outputs that are no tables. Returns how many frames have their results by now.
  std::size_t push(const std::vector<const Frames*>& arrays);
  /// Waits for all of them, and gives each table's columns.
  nb::list finish();
  /// Waits until nothing runs, and frees its memory.
  void close();

 private:
  struct Table {
    bool has_intensities;
    std::vector<Object> rows{};
  };

  std::unique_ptr<Place> place_;
  int threads_;
  std::vector<Table> tables_;
  std::unique_ptr<AnyStream> stream_;
};

}  // namespace amasia::python

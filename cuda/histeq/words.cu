// The launch of core/groups/word_counts.h, which has the method.

#include "cuda/histeq/words.hpp"

#include "core/planning/tiny_images.hpp"
#include "core/planning/word_pieces.hpp"
#include "cuda/histeq/counts.hpp"
#include "cuda/runtime/groups.cuh"

namespace amasia::cuda {
namespace {

struct Counting {
  static constexpr int GROUP = 1024;
#include "core/groups/word_counts.h"
};

__global__ void __launch_bounds__(Counting::GROUP)
    count_pieces(Plane<const std::uint16_t> in, Plane<std::uint32_t> counts, Runs runs, unsigned window) {
  extern __shared__ unsigned bins[];
  const auto piece = Counting::word_piece(in.frame(blockIdx.x).data, in.pitch / 2, runs, blockIdx.y, gridDim.y);
  Counting::count_words(&piece, bins, window, counts.frame(blockIdx.x).data);
}

}  // namespace

Pipeline tuned_word_histogram(Runtime& runtime, const Histogram& histogram, BatchOf<std::uint16_t> size,
                              Workspace& workspace) {
  if (size.frame.pixels() < WordPieces::kFewestPixels) return plain_pipeline(runtime, histogram, size, workspace);
  const WordPieces pieces(size, static_cast<std::size_t>(runtime.info().compute_units), most_shared_bytes(runtime));
  reserve_shared_bytes(runtime, count_pieces, pieces.bytes());
  return {{"histogram", [=, &runtime](const Operands& images) {
             const auto in = plane_of<const std::uint16_t>(images.input());
             clear_counts(runtime, images.output());
             launch(runtime, count_pieces, {dim3(size.frames, pieces.in_frame), Counting::GROUP, pieces.bytes()}, in,
                    plane_of<std::uint32_t>(images.output()),
                    cut_into_chunks(images.input(), images.input(), 8, in.aligned), pieces.window);
           }}};
}

}  // namespace amasia::cuda

#pragma once

#include <utility>

#include "core/planning/packed_tiles.hpp"
#include "opencl/runtime/shaped_kernel.hpp"

namespace amasia::opencl {

/// The stage, with a kernel on packed tiles in its place for the images that suit it. The last of `source`'s files
/// defines that, and can use TILE_STRIP_ROWS.
inline Stage or_in_packed_tiles(Stage stage, ShapedKernel& shape, BatchSize size, const StripShape& strips,
                                Source source) {
  Runtime& runtime = shape.runtime();
  // Without the copy engine, the way through the chip pays only for the narrowest rows.
  const bool can_pay =
      (shape.has_ptx() && runtime.traits().has_hopper_ptx) || std::cmp_less(size.frame.cols, 4 * strips.cols);
  if (shape.is_for_cpu() || !can_pay) return stage;
  const auto tiles =
      packed_tiles_for(size, strips, {runtime.info().compute_units, runtime.traits().local_bytes, kMostPackedThreads});
  if (!tiles) return stage;
  source.files.insert(source.files.end() - 1, "runtime/packed_tiles.cl");
  source.constants.emplace_back("TILE_STRIP_ROWS", tiles->strips.rows);
  source.is_for_cpu = false;
  const Program program = runtime.compile(source);
  const std::size_t items = threads_for(*tiles);
  if (program.group() < items) return stage;
  return {stage.name, [=, tiles = *tiles, kernel = program.kernel("in_packed_tiles")](const Operands& images) {
            if (!is_dense(images.input()) || !is_dense(images.output())) {
              stage.run(images);
              return;
            }
            kernel(line_of(count_of(tiles) * items, items), images.input(), images.output(), tiles,
                   LocalBytes{static_cast<std::size_t>(tiles.room_bytes)});
          }};
}

}  // namespace amasia::opencl

// The work shapes that run without a tuning file. Those for GPUs were chosen on an H100, and those for CPUs on PoCL.

#include <algorithm>
#include <array>
#include <string_view>

#include "core/text/named.hpp"
#include "opencl/runtime/shapes.hpp"

namespace amasia::opencl {
namespace {

struct Defaults {
  std::string_view name;
  std::string_view on_gpu;
  std::string_view on_cpu;
};

// clang-format off
constexpr auto kDefaults = std::to_array<Defaults>({
  {"srad",              "group=256 in_flight=2 items=512 prefetch=1 strip_rows=512", "groups=16 strip_rows=8"},
  {"srad batches",      "group=256 in_flight=2 items=512 prefetch=1 strip_rows=32",  "groups=16 strip_rows=8"},
  {"sobel",             "group=128 items=512 strip_rows=6",                          "group=8 strip_cols=8192"},
  {"histeq",            "group=256 in_flight=4 items=768 rounds=8",                  "groups=4 sets=8"},
  {"downsample u8",     "group=128 items=512 prefetch=2 strip_rows=65536",           "strip_cols=2048"},
  {"downsample f32",    "group=128 items=768 prefetch=1 strip_rows=65536",           "strip_cols=2048"},
  {"downsample tensor", "group=128 items=640",                                       "strip_cols=2048"},
  {"downsample tiles",  "group=256",                                                 "strip_cols=2048"},
  {"canny",             "group=128 items=1024 strip_rows=32 tile_group=256",         "strip_cols=1024 strip_rows=64 tile_group=64"},
  {"canny halves",      "group=128 items=384 strip_rows=32 tile_group=256",          "strip_cols=1024 strip_rows=64 tile_group=64"},
  {"median 3",          "group=128 items=256 strip_cols=16 strip_rows=32",           "group=8 strip_rows=16"},
  {"median 5",          "group=128 items=256 strip_cols=4 strip_rows=128",           "group=8 strip_rows=32"},
  {"median 7",          "group=128 items=256 strip_cols=4 strip_rows=128",           "group=8 strip_rows=48"},
  {"bilateral",         "group=128 items=256 strip_cols=8 strip_rows=256",           "strip_cols=128 strip_rows=32"},
  {"bilateral tiles",   "group=256 strip_rows=8",                                    "strip_cols=128 strip_rows=32"},
  {"bilateral small",   "group=256 strip_rows=2",                                    "strip_cols=128 strip_rows=8"},
  {"label",             "group=256 tile_words=8",                                    "group=256 tile_words=8"},
  {"label small",       "group=128 tile_words=2",                                    "group=256 tile_words=8"},
  {"convert",           "group=128 in_flight=4",                                     "group=8 strip_cols=8192"},
});
// clang-format on

}  // namespace

// Each stands at the top of its kernel's tuned.cpp.
ShapeSpaces srad_shapes();
ShapeSpaces sobel_shapes();
ShapeSpaces histeq_shapes();
ShapeSpaces downsample_shapes();
ShapeSpaces canny_shapes();
ShapeSpaces median_shapes();
ShapeSpaces bilateral_shapes();
ShapeSpaces label_shapes();
ShapeSpaces convert_shapes();

std::span<const ShapeSpace> shape_spaces() {
  static const ShapeSpaces all = [] {
    ShapeSpaces spaces;
    for (const auto declared : {srad_shapes, sobel_shapes, histeq_shapes, downsample_shapes, canny_shapes,
                                median_shapes, bilateral_shapes, label_shapes, convert_shapes})
      std::ranges::move(declared(), std::back_inserter(spaces));
    return spaces;
  }();
  return all;
}

WorkShape default_shape(const std::string& kernel, bool for_cpu) {
  const auto& row = find_named<Defaults>(kDefaults, kernel, "kernel");
  return parse_work_shape(for_cpu ? "cpu " + std::string(row.on_cpu) : "gpu " + std::string(row.on_gpu));
}

}  // namespace amasia::opencl

// NPP's and CUB's shortest routes to each result, with every buffer allocated beforehand. Neither has
// these functions for a batch, so they run frame by frame.

#include <nppcore.h>
#include <nppi.h>

#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>

#include "amasia/bilateral.hpp"
#include "amasia/canny.hpp"
#include "amasia/error.hpp"
#include "amasia/histeq.hpp"
#include "amasia/label.hpp"
#include "amasia/median.hpp"
#include "amasia/sobel.hpp"
#include "core/arithmetic.hpp"
#include "core/kernels/histeq_math.hpp"
#include "core/planning/blur.hpp"
#include "cuda/runtime/backend.hpp"
#include "cuda/runtime/check.hpp"
#include "tools/bench/contenders.hpp"

namespace amasia {
namespace {

using cuda::check;

void check(NppStatus status) {
  if (status < NPP_SUCCESS) throw DeviceError("NPP failed with status " + std::to_string(status));
}

NppStreamContext context_of(const cuda::Runtime& runtime) {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, runtime.info().index), "describe a device");
  return {runtime.stream(),
          runtime.info().index,
          device.multiProcessorCount,
          device.maxThreadsPerMultiProcessor,
          device.maxThreadsPerBlock,
          device.sharedMemPerBlock,
          device.major,
          device.minor,
          cudaStreamDefault,
          0};
}

template <class T = Npp8u>
T* pixels(const Surface& surface) {
  return view_of<T>(surface).data;
}
int step(const Surface& surface) { return static_cast<int>(surface.pitch); }
NppiSize extent(Size size) { return {static_cast<int>(size.cols), static_cast<int>(size.rows)}; }
NppiSize extent(const Surface& surface) { return extent(surface.size); }

/// NPP stops at a 16-bit magnitude, and is not charged for narrowing it.
Pipeline npp_sobel(cuda::Runtime& runtime, const Sobel& /*sobel*/, BatchSize size, Workspace& workspace) {
  const NppStreamContext context = context_of(runtime);
  const ImagePiece wide = workspace.scratch_image<Npp16s>(size);
  const auto magnitude = [=](const Surface& in, const Surface& /*out*/, std::size_t frame) {
    const Surface own = detail::select_frames(wide.surface(), frame, 1);
    check(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(pixels(in), step(in), extent(in), {0, 0}, nullptr, 0, nullptr, 0,
                                                      pixels<Npp16s>(own), step(own), nullptr, 0, extent(in),
                                                      NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE, context));
  };
  const auto narrow = [=](const Surface& /*in*/, const Surface& out, std::size_t frame) {
    const Surface own = detail::select_frames(wide.surface(), frame, 1);
    check(nppiConvert_16s8u_C1R_Ctx(pixels<Npp16s>(own), step(own), pixels(out), step(out), extent(out), context));
  };
  return {frame_by_frame("magnitude", magnitude), frame_by_frame(kUncountedConversion, narrow)};
}

/// Neither library has this step.
__global__ void build_table(const unsigned* counts, unsigned total, Npp8u* table) {
  using Scan = cub::BlockScan<unsigned, kLevels>;
  __shared__ Scan::TempStorage scan;
  __shared__ unsigned lowest;
  unsigned up_to = 0;
  Scan(scan).InclusiveSum(counts[threadIdx.x], up_to);
  if (up_to != 0 && up_to == counts[threadIdx.x]) lowest = up_to;
  __syncthreads();
  table[threadIdx.x] = equalized(threadIdx.x, up_to, lowest, total);
}

Pipeline cub_histeq(cuda::Runtime& runtime, const Histeq& /*histeq*/, BatchSize size, Workspace& workspace) {
  const NppStreamContext context = context_of(runtime);
  const auto counts = workspace.scratch<unsigned>(kLevels);
  const auto table = workspace.scratch<Npp8u>(kLevels);
  const auto count = [=](void* scratch, std::size_t bytes, const Npp8u* levels, std::size_t pitch) {
    check(cub::DeviceHistogram::HistogramEven(scratch, bytes, levels, counts.get(), kLevels + 1, 0, kLevels,
                                              static_cast<std::int64_t>(size.frame.cols),
                                              static_cast<std::int64_t>(size.frame.rows), pitch, context.hStream),
          "count with CUB");
    return bytes;
  };
  const std::size_t bytes = std::max(count(nullptr, 0, nullptr, runtime.lay_out(size.frame, SampleType::u8).pitch),
                                     count(nullptr, 0, nullptr, size.frame.cols));
  const auto equalize = [=, scratch = workspace.scratch<Npp8u>(bytes)](const Surface& in, const Surface& out,
                                                                       std::size_t) {
    count(scratch.get(), bytes, pixels(in), in.pitch);
    build_table<<<1, kLevels, 0, context.hStream>>>(counts.get(), static_cast<unsigned>(in.size.pixels()), table.get());
    check(cudaGetLastError(), "launch a kernel");
    check(nppiLUTPalette_8u_C1R_Ctx(pixels(in), step(in), pixels(out), step(out), extent(in), table.get(), 8, context));
  };
  return {frame_by_frame("histeq", equalize)};
}

struct Taps {
  int count;
  Piece<float> values;
};

/// NPP takes float weights for either sample type.
template <class T>
Taps taps_of(Workspace& workspace, const Downsample<T>& downsample) {
  const Blur blur = blur_of(Downsample<float>{downsample.factor, downsample.sigma});
  return {2 * blur.radius() + 1, workspace.constants(blur.weights)};
}

/// Of NPP's functions, the one whose input has samples of T.
template <class T, class From, class... Parameters, class... Others>
auto by_type(NppStatus (*first)(const From*, Parameters...), Others... others) {
  if constexpr (std::is_same_v<T, From>) {
    return first;
  } else {
    return by_type<T>(others...);
  }
}

template <class T>
Pipeline npp_pyramid(cuda::Runtime& runtime, const Downsample<T>& downsample, BatchSize /*size*/,
                     Workspace& workspace) {
  const auto layer = [=, context = context_of(runtime), taps = taps_of(workspace, downsample)](
                         const Surface& in, const Surface& out, std::size_t) {
    check(
        by_type<T>(nppiFilterGaussPyramidLayerDownBorder_8u_C1R_Ctx, nppiFilterGaussPyramidLayerDownBorder_32f_C1R_Ctx)(
            pixels<T>(in), step(in), extent(in), {0, 0}, pixels<T>(out), step(out), extent(out),
            static_cast<float>(downsample.factor), taps.count, taps.values.get(), NPP_BORDER_REPLICATE, context));
  };
  return {frame_by_frame("layer", layer)};
}

template <class T>
__global__ void keep_every(int down, int across, ImageView<T> in, ImageView<T> out) {
  const std::size_t pixel = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t y = pixel / out.size.cols;
  const std::size_t x = pixel % out.size.cols;
  if (y < out.size.rows) out(y, x) = in(down * y, across * x);
}

/// NPP has no filter that skips pixels, and is not charged for dropping them.
template <class T>
Stage dropping(const NppStreamContext& context, const ImagePiece& blurred, int down, int across) {
  return frame_by_frame(kUncountedConversion, [=](const Surface& /*in*/, const Surface& out, std::size_t frame) {
    constexpr unsigned kBlock = 256;
    keep_every<<<static_cast<unsigned>(ceil_div(out.size.pixels(), kBlock)), kBlock, 0, context.hStream>>>(
        down, across, batch_of<T>(blurred.surface()).frame(frame), view_of<T>(out));
    check(cudaGetLastError(), "launch a kernel");
  });
}

template <class T>
Pipeline npp_blur(cuda::Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  const NppStreamContext context = context_of(runtime);
  const ImagePiece full = workspace.scratch_image<T>(size);
  const auto blur = [=, taps = taps_of(workspace, downsample)](const Surface& in, const Surface& /*out*/,
                                                               std::size_t frame) {
    const Surface own = detail::select_frames(full.surface(), frame, 1);
    check(by_type<T>(nppiFilterGaussAdvancedBorder_8u_C1R_Ctx, nppiFilterGaussAdvancedBorder_32f_C1R_Ctx)(
        pixels<T>(in), step(in), extent(in), {0, 0}, pixels<T>(own), step(own), extent(in), taps.count,
        taps.values.get(), NPP_BORDER_REPLICATE, context));
  };
  return {frame_by_frame("blur", blur), dropping<T>(context, full, downsample.factor, downsample.factor)};
}

/// A column filter, and then a row filter on the kept rows alone.
template <class T>
Pipeline npp_separable(cuda::Runtime& runtime, const Downsample<T>& downsample, BatchSize size, Workspace& workspace) {
  const NppStreamContext context = context_of(runtime);
  const Size kept{downsampled(size.frame, downsample.factor).rows, size.frame.cols};
  const ImagePiece columns = workspace.scratch_image<T>(size.frame);
  const ImagePiece rows = workspace.scratch_image<T>({size.frames, kept});
  const auto blur = [=, taps = taps_of(workspace, downsample)](const Surface& in, const Surface& /*out*/,
                                                               std::size_t frame) {
    const Surface between = columns.surface();
    const Surface own = detail::select_frames(rows.surface(), frame, 1);
    check(by_type<T>(nppiFilterColumnBorder32f_8u_C1R_Ctx, nppiFilterColumnBorder_32f_C1R_Ctx)(
        pixels<T>(in), step(in), extent(in), {0, 0}, pixels<T>(between), step(between), extent(in), taps.values.get(),
        taps.count, taps.count / 2, NPP_BORDER_REPLICATE, context));
    check(by_type<T>(nppiFilterRowBorder32f_8u_C1R_Ctx, nppiFilterRowBorder_32f_C1R_Ctx)(
        pixels<T>(between), downsample.factor * step(between), extent(own), {0, 0}, pixels<T>(own), step(own),
        extent(own), taps.values.get(), taps.count, taps.count / 2, NPP_BORDER_REPLICATE, context));
  };
  return {frame_by_frame("blur", blur), dropping<T>(context, rows, 1, downsample.factor)};
}

/// NPP's Canny is another function: it finds more edges. The benchmark's case has aperture 3 and the L1 norm.
Pipeline npp_canny(cuda::Runtime& runtime, const Canny& canny, BatchSize size, Workspace& workspace) {
  constexpr std::size_t kOverflowsAt = std::size_t{16384} * 16384;
  if (size.frame.pixels() >= kOverflowsAt) throw DeviceError("NPP's buffer size overflows at this size");
  int bytes = 0;
  check(nppiFilterCannyBorderGetBufferSize(extent(size.frame), &bytes));
  const auto detect = [=, context = context_of(runtime), scratch = workspace.scratch<Npp8u>(bytes)](
                          const Surface& in, const Surface& out, std::size_t) {
    check(nppiFilterCannyBorder_8u_C1R_Ctx(pixels(in), step(in), extent(in), {0, 0}, pixels(out), step(out), extent(in),
                                           NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, static_cast<Npp16s>(canny.low),
                                           static_cast<Npp16s>(canny.high), nppiNormL1, NPP_BORDER_REPLICATE,
                                           scratch.get(), context));
  };
  return {frame_by_frame("canny", detect)};
}

Pipeline npp_median(cuda::Runtime& runtime, const Median& median, BatchSize size, Workspace& workspace) {
  const NppStreamContext context = context_of(runtime);
  const NppiSize square{median.aperture, median.aperture};
  Npp32u bytes = 0;
  check(nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx(extent(size.frame), square, &bytes, NPP_BORDER_REPLICATE,
                                                       context));
  const auto filter = [=, scratch = workspace.scratch<Npp8u>(std::max(bytes, 1U))](const Surface& in,
                                                                                   const Surface& out, std::size_t) {
    check(nppiFilterMedianBorder_8u_C1R_Ctx(pixels(in), step(in), extent(in), {0, 0}, pixels(out), step(out),
                                            extent(out), square, {median.aperture / 2, median.aperture / 2},
                                            scratch.get(), NPP_BORDER_REPLICATE, context));
  };
  return {frame_by_frame("median", filter)};
}

/// NPP's filter is another function: it takes the whole square around the disc.
template <class T>
Pipeline npp_bilateral(cuda::Runtime& runtime, const Bilateral<T>& bilateral, BatchSize /*size*/) {
  const auto squared = [](double sigma) { return static_cast<float>(sigma * sigma); };
  const auto filter = [=, context = context_of(runtime)](const Surface& in, const Surface& out, std::size_t) {
    check(by_type<T>(nppiFilterBilateralGaussBorder_8u_C1R_Ctx, nppiFilterBilateralGaussBorder_32f_C1R_Ctx)(
        pixels<T>(in), step(in), extent(in), {0, 0}, pixels<T>(out), step(out), extent(out), bilateral.radius, 1,
        squared(bilateral.sigma_range), squared(bilateral.sigma_space), NPP_BORDER_REPLICATE, context));
  };
  return {frame_by_frame("bilateral", filter)};
}

/// NPP's labels are not consecutive, and the background gets some too. It is charged neither for the threshold, nor for
/// the copy from the packed rows that it needs.
Pipeline npp_label(cuda::Runtime& runtime, const Label& label, BatchSize size, Workspace& workspace) {
  const NppStreamContext context = context_of(runtime);
  const ImagePiece masks = workspace.scratch_image<Npp8u>(size, Packing::packed);
  const ImagePiece labels = workspace.scratch_image<Npp32u>(size, Packing::packed);
  int bytes = 0;
  check(nppiLabelMarkersUFGetBufferSize_32u_C1R(extent(size.frame), &bytes));
  const auto threshold = [=](const Surface& in, const Surface& /*out*/, std::size_t frame) {
    const Surface mask = detail::select_frames(masks.surface(), frame, 1);
    check(nppiCompareC_8u_C1R_Ctx(pixels(in), step(in), static_cast<Npp8u>(label.threshold), pixels(mask), step(mask),
                                  extent(in), NPP_CMP_GREATER, context));
  };
  const auto join = [=, scratch = workspace.scratch<Npp8u>(bytes)](const Surface& in, const Surface& /*out*/,
                                                                   std::size_t frame) {
    const Surface mask = detail::select_frames(masks.surface(), frame, 1);
    const Surface own = detail::select_frames(labels.surface(), frame, 1);
    check(nppiLabelMarkersUF_8u32u_C1R_Ctx(pixels(mask), step(mask), pixels<Npp32u>(own), step(own), extent(in),
                                           label.connectivity == 8 ? nppiNormInf : nppiNormL1, scratch.get(), context));
  };
  const auto signed_pixels = [](const Surface& of) { return reinterpret_cast<Npp32s*>(pixels<Npp32u>(of)); };
  const auto copy = [=](const Surface& /*in*/, const Surface& out, std::size_t frame) {
    const Surface own = detail::select_frames(labels.surface(), frame, 1);
    check(nppiCopy_32s_C1R_Ctx(signed_pixels(own), step(own), signed_pixels(out), step(out), extent(out), context));
  };
  return {frame_by_frame(kUncountedConversion, threshold), frame_by_frame("label", join),
          frame_by_frame(kUncountedConversion, copy)};
}

}  // namespace

std::vector<Contender> npp_peers(const Device& device) {
  if (device.info().backend != "cuda") return {};
  const NppLibraryVersion* version = nppGetLibVersion();
  return of_library(
      "NPP", std::to_string(version->major) + "." + std::to_string(version->minor),
      {peer("npp", device, npp_sobel), peer("cub+npp", device, cub_histeq),
       peer("npp-pyramid", device, npp_pyramid<std::uint8_t>), peer("npp-pyramid", device, npp_pyramid<float>),
       peer("npp-blur", device, npp_blur<std::uint8_t>), peer("npp-blur", device, npp_blur<float>),
       peer("npp-separable", device, npp_separable<std::uint8_t>), peer("npp-separable", device, npp_separable<float>),
       peer("npp", device, npp_canny), peer("npp", device, npp_median),
       peer("npp", device, npp_bilateral<std::uint8_t>), peer("npp", device, npp_bilateral<float>),
       peer("npp", device, npp_label)});
}

}  // namespace amasia

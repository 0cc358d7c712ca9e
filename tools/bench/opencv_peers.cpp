// OpenCV's shortest routes to each result. The same calls run on the CPU with cv::Mat and through OpenCL with cv::UMat.
// Intermediate images are kept between runs, so the warm-up allocates them.

#include <cstdlib>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "amasia/bilateral.hpp"
#include "amasia/canny.hpp"
#include "amasia/downsample.hpp"
#include "amasia/error.hpp"
#include "amasia/histeq.hpp"
#include "amasia/label.hpp"
#include "amasia/median.hpp"
#include "amasia/morphology.hpp"
#include "amasia/otsu.hpp"
#include "amasia/sobel.hpp"
#include "core/text/sample_names.hpp"
#include "tools/bench/contenders.hpp"

#ifdef AMASIA_HAS_OPENCL
#include "amasia/opencl.hpp"
#include "opencl/runtime/backend.hpp"
#include "opencl/runtime/checked.hpp"
#endif

namespace amasia {
namespace {

int opencv_type(SampleType type) {
  if (type == SampleType::u8) return CV_8U;
  if (type == SampleType::u16) return CV_16U;
  if (type == SampleType::u32) return CV_32S;
  return type == SampleType::f32 ? CV_32F : throw InputError("OpenCV's peers cannot take " + name_of(type));
}

template <class Matrix>
std::vector<Matrix> wrap_frames(const Surface& surface) {
  const auto rows = static_cast<int>(surface.size.rows);
  const auto cols = static_cast<int>(surface.size.cols);
  const auto count = static_cast<int>(surface.frames);
  const int type = opencv_type(surface.type);
  std::vector<Matrix> frames(surface.frames);
  if constexpr (std::is_same_v<Matrix, cv::Mat>) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
      frames[i] = cv::Mat(rows, cols, type, batch_of<std::byte>(surface).frame(i).data, surface.pitch);
    }
  } else {
    cv::UMat all;
    cv::ocl::convertFromBuffer(surface.memory, surface.pitch, count * rows, cols, type, all);
    for (int i = 0; i < count; ++i) frames[static_cast<std::size_t>(i)] = all.rowRange(i * rows, (i + 1) * rows);
  }
  return frames;
}

/// Keeps a filter from reading the frames above and below.
template <class Matrix>
int border_for(const Matrix& frame, int border) {
  return frame.isSubmatrix() ? border | cv::BORDER_ISOLATED : border;
}

/// `route(in, out, spare)` gets a frame and three spare images. A Trial's images never move, so they are wrapped once.
template <class Matrix, class Route>
Pipeline pipeline_of(Route route) {
  using Spare = std::array<Matrix, 3>;
  return {{"opencv", [route, in = std::vector<Matrix>(), out = std::vector<Matrix>(),
                      spare = Spare()](const Operands& images) mutable {
             if (in.empty()) {
               in = wrap_frames<Matrix>(images.input());
               out = wrap_frames<Matrix>(images.output());
             }
             const auto run = [&](const cv::Range& frames, Spare& own) {
               for (auto i = static_cast<std::size_t>(frames.start); std::cmp_less(i, frames.end); ++i)
                 route(in[i], out[i], own);
             };
             const cv::Range all(0, static_cast<int>(in.size()));
             // On a CPU, its best route for enough frames is a thread for each.
             if (std::is_same_v<Matrix, cv::Mat> && all.size() >= std::max(2, cv::getNumThreads())) {
               cv::parallel_for_(all, [&](const cv::Range& frames) {
                 thread_local Spare own;
                 run(frames, own);
               });
             } else {
               run(all, spare);
             }
           }}};
}

/// OpenCV rounds the magnitude where we floor it, and fills the border.
template <class Matrix>
Pipeline sobel(Runtime& /*runtime*/, const Sobel& /*sobel*/, BatchSize /*size*/) {
  return pipeline_of<Matrix>([](const Matrix& in, Matrix& out, auto& spare) {
    cv::Sobel(in, spare[0], CV_32F, 1, 0, 3, 1, 0, border_for(in, cv::BORDER_DEFAULT));
    cv::Sobel(in, spare[1], CV_32F, 0, 1, 3, 1, 0, border_for(in, cv::BORDER_DEFAULT));
    cv::magnitude(spare[0], spare[1], spare[2]);
    spare[2].convertTo(out, CV_8U);
  });
}

template <class Body>
void in_bands(int rows, int rows_each, const Body& body) {
  cv::parallel_for_(cv::Range(0, (rows + rows_each - 1) / rows_each), [&](const cv::Range& bands) {
    for (int band = bands.start; band < bands.end; ++band)
      body(cv::Range(band * rows_each, std::min(rows, (band + 1) * rows_each)));
  });
}

/// OpenCV runs those four calls on one thread. Its own parallel loop over bands that fit the cache is far faster.
Pipeline sobel_in_bands(Runtime& /*runtime*/, const Sobel& /*sobel*/, BatchSize /*size*/) {
  return pipeline_of<cv::Mat>([](const cv::Mat& in, cv::Mat& out, auto& /*spare*/) {
    in_bands(in.rows, 16, [&](const cv::Range& rows) {
      thread_local std::array<cv::Mat, 2> own;
      cv::Sobel(in.rowRange(rows), own[0], CV_32F, 1, 0);
      cv::Sobel(in.rowRange(rows), own[1], CV_32F, 0, 1);
      cv::magnitude(own[0], own[1], own[0]);
      own[0].convertTo(out.rowRange(rows), CV_8U);
    });
  });
}

template <class Matrix>
Pipeline histeq(Runtime& /*runtime*/, const Histeq& /*histeq*/, BatchSize /*size*/) {
  return pipeline_of<Matrix>([](const Matrix& in, Matrix& out, auto& /*spare*/) { cv::equalizeHist(in, out); });
}

template <class Matrix, class T>
Pipeline downsample(Runtime& /*runtime*/, const Downsample<T>& settings, BatchSize /*size*/) {
  const double sigma = settings.sigma.value_or(settings.factor);
  const int taps = cvRound(6 * sigma + 1) | 1;
  return pipeline_of<Matrix>([=](const Matrix& in, Matrix& out, auto& spare) {
    cv::GaussianBlur(in, spare[0], {taps, taps}, sigma, sigma, border_for(in, cv::BORDER_REPLICATE));
    cv::resize(spare[0], out, out.size(), 0, 0, cv::INTER_NEAREST);
  });
}

template <class Matrix>
Pipeline canny(Runtime& /*runtime*/, const Canny& settings, BatchSize /*size*/) {
  return pipeline_of<Matrix>([=](const Matrix& in, Matrix& out, auto& /*spare*/) {
    cv::Canny(in, out, settings.low, settings.high, settings.aperture, settings.l2);
  });
}

template <class Matrix>
Pipeline median(Runtime& /*runtime*/, const Median& settings, BatchSize /*size*/) {
  return pipeline_of<Matrix>(
      [=](const Matrix& in, Matrix& out, auto& /*spare*/) { cv::medianBlur(in, out, settings.aperture); });
}

/// OpenCV's median runs on one thread. Its border is the band's, so each band is filtered with a margin.
Pipeline median_in_bands(Runtime& /*runtime*/, const Median& settings, BatchSize /*size*/) {
  return pipeline_of<cv::Mat>([=](const cv::Mat& in, cv::Mat& out, auto& /*spare*/) {
    in_bands(in.rows, 64, [&](const cv::Range& rows) {
      thread_local cv::Mat own;
      const int top = std::max(0, rows.start - settings.aperture / 2);
      cv::medianBlur(in.rowRange(top, std::min(in.rows, rows.end + settings.aperture / 2)), own, settings.aperture);
      own.rowRange(rows - top).copyTo(out.rowRange(rows));
    });
  });
}

template <class Matrix, class T>
Pipeline bilateral(Runtime& /*runtime*/, const Bilateral<T>& settings, BatchSize /*size*/) {
  return pipeline_of<Matrix>([=](const Matrix& in, Matrix& out, auto& /*spare*/) {
    cv::bilateralFilter(in, out, 2 * settings.radius + 1, settings.sigma_range, settings.sigma_space,
                        border_for(in, cv::BORDER_REPLICATE));
  });
}

template <class Matrix, class T>
Pipeline morphology(Runtime& /*runtime*/, const Morphology& settings, BatchOf<T> /*size*/) {
  constexpr std::array kCodes = {cv::MORPH_ERODE, cv::MORPH_DILATE, cv::MORPH_OPEN,
                                 cv::MORPH_CLOSE, cv::MORPH_TOPHAT, cv::MORPH_BLACKHAT};
  return pipeline_of<Matrix>([code = kCodes.at(settings.operation),
                              square = cv::Mat(cv::Mat::ones(settings.aperture, settings.aperture, CV_8U))](
                                 const Matrix& in, Matrix& out, auto& /*spare*/) {
    cv::morphologyEx(in, out, code, square, {-1, -1}, 1, border_for(in, cv::BORDER_REPLICATE));
  });
}

template <class Matrix>
Pipeline otsu(Runtime& /*runtime*/, const Otsu& /*otsu*/, BatchSize /*size*/) {
  return pipeline_of<Matrix>(
      [](const Matrix& in, Matrix& out, auto& /*spare*/) { cv::threshold(in, out, 0, 255, cv::THRESH_OTSU); });
}

/// OpenCV has no OpenCL code for this. With connectivity 8, it numbers the same components in another order.
Pipeline label(Runtime& /*runtime*/, const Label& settings, BatchSize /*size*/) {
  return pipeline_of<cv::Mat>([=](const cv::Mat& in, cv::Mat& out, auto& spare) {
    cv::Mat labels(out.size(), CV_32S, out.data, out.step);
    cv::threshold(in, spare[0], settings.threshold, 255, cv::THRESH_BINARY);
    cv::connectedComponents(spare[0], labels, settings.connectivity);
  });
}

template <class Matrix>
std::vector<Contender> routes(const Device& device) {
  return {peer("opencv", device, sobel<Matrix>),
          peer("opencv", device, histeq<Matrix>),
          peer("opencv", device, downsample<Matrix, std::uint8_t>),
          peer("opencv", device, downsample<Matrix, float>),
          peer("opencv", device, canny<Matrix>),
          peer("opencv", device, median<Matrix>),
          peer("opencv", device, morphology<Matrix, std::uint8_t>),
          peer("opencv", device, otsu<Matrix>),
          peer("opencv", device, bilateral<Matrix, std::uint8_t>),
          peer("opencv", device, bilateral<Matrix, float>)};
}

#ifdef AMASIA_HAS_OPENCL
/// The same device on OpenCV's own queue, so that the harness's markers surround OpenCV's kernels.
Device on_opencvs_queue(const Device& device) {
  // By itself, OpenCV may pick another ICD loader than the one that this program is linked to.
  setenv("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1", 0);
  // Without its pool, OpenCV would allocate and free its intermediate buffers inside each timed call.
  setenv("OPENCV_OPENCL_BUFFERPOOL_LIMIT", "16384MB", 0);
  if (!cv::ocl::haveOpenCL()) throw DeviceError("this OpenCV has no OpenCL");
  const cl::CommandQueue ours(opencl::queue(device), true);
  cl::Device hardware = opencl::info_of<CL_QUEUE_DEVICE>(ours);
  cl::Context context = opencl::info_of<CL_QUEUE_CONTEXT>(ours);
  const cl::Platform platform(opencl::info_of<CL_DEVICE_PLATFORM>(hardware));
  // OpenCV takes over one reference to each.
  const auto attached =
      cv::ocl::OpenCLExecutionContext::create(opencl::info_of<CL_PLATFORM_NAME>(platform), platform(),
                                              std::exchange(context(), nullptr), std::exchange(hardware(), nullptr));
  attached.bind();
  const cv::ocl::Queue queue = attached.getQueue().getProfilingQueue();
  attached.cloneWithNewQueue(queue).bind();
  cv::ocl::setUseOpenCL(true);
  return Device(std::make_shared<opencl::Runtime>(device.info(), static_cast<cl_command_queue>(queue.ptr())));
}
#endif

}  // namespace

std::vector<Contender> opencv_peers(const Device& device) {
#ifdef AMASIA_HAS_OPENCL
  if (device.info().backend == "opencl")
    return of_library("OpenCV", CV_VERSION, routes<cv::UMat>(on_opencvs_queue(device)));
#endif
  if (!device.runtime()->is_host()) return {};
  cv::setNumThreads(device.info().threads);
  std::vector<Contender> all = routes<cv::Mat>(device);
  all.insert(all.end(), {peer("opencv-bands", device, sobel_in_bands), peer("opencv-bands", device, median_in_bands),
                         peer("opencv", device, label)});
  return of_library("OpenCV", CV_VERSION, all);
}

}  // namespace amasia

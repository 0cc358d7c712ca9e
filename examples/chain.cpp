// chain INPUT OUTPUT [INPUT OUTPUT]...: takes images of one size as a batch. It rounds them to 8 bits, downsamples
// them, equalizes them and finds their edges. Between the upload and the download, nothing is copied and nothing waits.

#include <algorithm>
#include <amasia/canny.hpp>
#include <amasia/convert.hpp>
#include <amasia/downsample.hpp>
#include <amasia/histeq.hpp>
#include <amasia/image_file.hpp>
#include <amasia/openmp.hpp>
#include <amasia/plan.hpp>
#include <exception>
#include <iostream>
#include <span>

namespace {

/// The first file of each pair.
amasia::Batch<float> read_inputs(std::span<char*> files) {
  amasia::Batch<float> frames;
  for (std::size_t i = 0; i < files.size() / 2; ++i) {
    const auto image = amasia::read_image<float>(files[2 * i]);
    if (i == 0) frames = amasia::Batch<float>({files.size() / 2, image.size()});
    if (image.size() != frames.size().frame) throw amasia::InputError("the images must have one size");
    std::copy_n(image.data(), image.size().pixels(), frames.frame(i).data);
  }
  return frames;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3 || argc % 2 == 0) {
    std::cerr << "Usage: chain INPUT OUTPUT [INPUT OUTPUT]...\n";
    return 2;
  }
  const std::span files(argv + 1, argv + argc);
  const amasia::Batch<float> frames = read_inputs(files);
  const amasia::Device device = amasia::openmp::open();  // or amasia::cuda::open(), amasia::opencl::open()

  // Plans and images are made once, and serve any number of batches of this size.
  amasia::Plan convert(device, frames.size(), amasia::Convert<float, std::uint8_t>{});
  amasia::Plan downsample(device, frames.size(), amasia::Downsample<std::uint8_t>{.factor = 2});
  const amasia::BatchSize small = downsample.output_batch_size();
  amasia::Plan histeq(device, small, amasia::Histeq{});
  amasia::Plan canny(device, small, amasia::Canny{});
  amasia::DeviceImage<float> levels(device, frames.size());
  amasia::DeviceImage<std::uint8_t> bytes(device, frames.size());
  amasia::DeviceImage<std::uint8_t> first(device, small);
  amasia::DeviceImage<std::uint8_t> second(device, small);
  amasia::Batch<std::uint8_t> edges(small);

  levels.upload(frames);
  convert.run(levels, bytes);
  downsample.run(bytes, first);
  histeq.run(first, second);
  canny.run(second, first);
  first.download(edges);
  for (std::size_t i = 0; i < small.frames; ++i) amasia::write_image(files[2 * i + 1], edges.frame(i));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// chain INPUT OUTPUT: downsamples an image, equalizes it and finds its edges. Between the upload and the download,
// nothing is copied and nothing waits.

#include <amasia/canny.hpp>
#include <amasia/downsample.hpp>
#include <amasia/histeq.hpp>
#include <amasia/image_file.hpp>
#include <amasia/openmp.hpp>
#include <amasia/plan.hpp>
#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "Usage: chain INPUT OUTPUT\n";
    return 2;
  }
  const auto image = amasia::read_image<std::uint8_t>(argv[1]);
  const amasia::Device device = amasia::openmp::open();  // or amasia::cuda::open(), amasia::opencl::open()

  // Plans and images are made once, and serve any number of frames of this size.
  amasia::Plan downsample(device, image.size(), amasia::Downsample<std::uint8_t>{.factor = 2});
  const amasia::Size small = downsample.output_size();
  amasia::Plan histeq(device, small, amasia::Histeq{});
  amasia::Plan canny(device, small, amasia::Canny{});
  amasia::DeviceImage<std::uint8_t> input(device, image.size());
  amasia::DeviceImage<std::uint8_t> first(device, small);
  amasia::DeviceImage<std::uint8_t> second(device, small);

  input.upload(image);
  downsample.run(input, first);
  histeq.run(first, second);
  canny.run(second, first);
  amasia::write_image(argv[2], first.download());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

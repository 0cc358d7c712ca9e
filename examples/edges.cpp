// edges INPUT OUTPUT: Canny's edges of an image file.

#include <amasia/canny.hpp>
#include <amasia/image_file.hpp>
#include <amasia/openmp.hpp>
#include <amasia/plan.hpp>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto image = amasia::read_image<std::uint8_t>(argv[1]);
  const amasia::Device device = amasia::openmp::open();  // or amasia::cuda::open(), amasia::opencl::open()

  amasia::Plan canny(device, image.size(), amasia::Canny{.low = 40, .high = 120});
  const amasia::DeviceImage<std::uint8_t> input(device, image);
  amasia::DeviceImage<std::uint8_t> edges(device, canny.output_size());
  canny.run(input, edges);
  amasia::write_image(argv[2], edges.download());
}

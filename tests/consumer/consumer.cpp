#include <amasia/openmp.hpp>
#include <amasia/plan.hpp>
#include <amasia/sobel.hpp>
#include <array>

int main() {
  const std::array<std::uint8_t, 9> in = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  std::array<std::uint8_t, 9> out{};
  const amasia::Size size{3, 3};

  const amasia::Device cpu = amasia::openmp::open();
  amasia::Plan plan(cpu, size, amasia::Sobel{});
  plan.run(amasia::openmp::view(cpu, amasia::ImageView<const std::uint8_t>{in.data(), size, 3}),
           amasia::openmp::view(cpu, amasia::ImageView<std::uint8_t>{out.data(), size, 3}));
  return out[4] == 25 ? 0 : 1;
}

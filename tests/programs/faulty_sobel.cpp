// A Sobel binary whose tuned variant is deliberately faulty, in the way that the variable AMASIA_FAULT names.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>

#include "amasia/sobel.hpp"
#include "openmp/runtime/backend.hpp"
#include "tools/single/single.hpp"

namespace amasia {
namespace {

Pipeline faulty_sobel(openmp::Runtime& runtime, const Sobel& sobel, Size size) {
  const char* variable = std::getenv("AMASIA_FAULT");
  const std::string fault = variable != nullptr ? variable : "";
  if (fault == "greedy") runtime.allocate(900'000'000'000'000);
  const Stage right =
      find_implementation(runtime.implementations(), typeid(Sobel), "plain").build(runtime, sobel, size).front();
  return {{"sobel", [=, runs = 0](const Operands& images) mutable {
             if (fault == "crash") static_cast<void>(std::raise(SIGABRT));
             if (fault == "interrupt") kill(getppid(), SIGINT);
             if (fault == "hang" || fault == "interrupt") pause();
             if (fault == "lazy" && ++runs > 1) return;
             right.run(images);
             if (fault == "pixel") view_of<std::uint8_t>(images.output)(2, 0) = 1;
           }}};
}

Device open_faulty(std::optional<int> index, std::optional<int> threads) {
  Device device = openmp::backend().open(index, threads);
  auto& all = device.runtime()->implementations();
  all.insert(all.begin(), implementation_of(faulty_sobel));
  all.front().variant = "tuned";
  return device;
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  amasia::Backend backend = amasia::openmp::backend();
  backend.open = amasia::open_faulty;
  return amasia::single_main(argc, argv, "sobel", backend);
}

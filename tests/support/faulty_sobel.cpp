// A Sobel binary whose tuned variant is deliberately faulty, in the way that the variable AMASIA_FAULT names.

#include <omp.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

#include "amasia/backends.hpp"
#include "amasia/sobel.hpp"
#include "core/devices/backend.hpp"
#include "files/whole_file.hpp"
#include "harness/start/binary_main.hpp"
#include "tests/support/thread_cores.hpp"

namespace amasia {
namespace {

void say_how_many_run(int asked) {
#pragma omp parallel num_threads(asked)
  if (omp_get_thread_num() == 0) std::cout << omp_get_num_threads() << " threads ran\n";
}

void report_threads(const std::string& fault, int threads) {
  if (fault == "count") say_how_many_run(threads);
  if (fault == "cores") test::write_cores_of_threads(threads);
}

void misbehave(const std::string& fault) {
  if (fault == "crash") static_cast<void>(std::raise(SIGABRT));
  if (fault == "interrupt") kill(getppid(), SIGINT);
  if (fault == "hang" || fault == "interrupt") pause();
  if (fault == "exit") std::exit(1);
  if (fault == "slow") usleep(50'000);
  if (fault == "replace") write_file("in.pgm", {"P2 1 1 9 5"});
}

Pipeline faulty_sobel(Runtime& runtime, const Sobel& sobel, BatchSize size, Workspace& workspace) {
  const char* variable = std::getenv("AMASIA_FAULT");
  std::string fault = variable != nullptr ? variable : "";
  // Such as "3 crash": only in the third process that starts in this folder.
  if (const std::size_t space = fault.find(' '); space != std::string::npos) {
    std::ofstream("launches", std::ios::app) << '.';
    fault = read_file("launches").size() == std::stoul(fault) ? fault.substr(space + 1) : "";
  }
  if (fault == "greedy") runtime.allocate(900'000'000'000'000);
  const Stage right = find_implementation(runtime.implementations(), FormKey::of<Sobel>(), "plain")
                          .build(runtime, sobel, size, workspace)
                          .stages.front();
  return {{"sobel", [=, threads = runtime.info().threads, runs = 0](const Operands& images) mutable {
             misbehave(fault);
             report_threads(fault, threads);
             if (fault == "lazy" && ++runs > 1) return;
             right.run(images);
             // The harness pads these rows, and a stream's are the host's own.
             if (fault == "packed" && images.input().pitch == size.frame.cols)
               batch_of<std::uint8_t>(images.output()).frame(0)(2, 0) = 1;
             if (fault == "pixel") batch_of<std::uint8_t>(images.output()).frame(size.frames - 1)(2, 0) = 1;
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
  return amasia::binary_main(argc, argv, "sobel", [] {
    amasia::Backend backend = amasia::openmp::backend();
    backend.open = amasia::open_faulty;
    return backend;
  });
}

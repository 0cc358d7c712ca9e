// How our binaries and those with a user's own kernel start. It stands apart, since a shared library cannot link it.

#include "harness/start/binary_main.hpp"

#include <filesystem>

#include "amasia/benchmark.hpp"
#include "core/host/parallel_rows.hpp"
#include "harness/program/binary.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/program/own_kernel.hpp"

namespace amasia {
namespace {

// With OMP_PROC_BIND, OpenMP's library confines the main thread to one core as it loads. This runs before that.
[[gnu::section(".preinit_array"), gnu::used]] void (*const kBeforeLibraries)() = remember_cores;

}  // namespace

int binary_main(int argc, const char* const* argv, const char* algorithm, Backend (*backend)()) {
  const std::string name = algorithm + ("_" + backend().name);
  return guarded_main(name, [&] { return run_binary(argc, argv, {name, find_algorithm(algorithm), backend()}); });
}

int detail::benchmark_main(int argc, const char* const* argv, Backend (*backend)(), const OwnKernel& kernel) {
  const std::string name = std::filesystem::path(argv[0]).filename();
  return guarded_main(name, [&] {
    return run_binary(argc, argv,
                      {name, algorithm_with({kernel.operation, kernel.sample}), with_own_kernel(backend(), kernel)});
  });
}

}  // namespace amasia

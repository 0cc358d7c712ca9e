// Compiled once for each binary. The build defines which algorithm and backend it is.

#include AMASIA_BACKEND_HEADER
#include "core/parallel_rows.hpp"
#include "tools/single/single.hpp"

namespace {

// With OMP_PROC_BIND, OpenMP's library confines the main thread to one core as it loads. This runs before that.
[[gnu::section(".preinit_array"), gnu::used]] void (*const kBeforeLibraries)() = amasia::remember_cores;

}  // namespace

int main(int argc, char** argv) {
  return amasia::single_main(argc, argv, AMASIA_ALGORITHM, amasia::AMASIA_BACKEND::backend());
}

#include "harness/timing/pauses.hpp"

#include <atomic>
#include <csignal>

namespace amasia {
namespace {

std::atomic<unsigned> continuations = 0;

}  // namespace

void count_pauses() {
  static_cast<void>(std::signal(SIGCONT, [](int) { ++continuations; }));
}

unsigned pauses() { return continuations; }

}  // namespace amasia

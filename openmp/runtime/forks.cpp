#include "openmp/runtime/forks.hpp"

#include <dlfcn.h>
#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <exception>
#include <sstream>
#include <string>

#include "core/host/processor.hpp"

namespace amasia::openmp {
namespace {

bool is_forked_child() {
  constexpr unsigned kForkedWithoutExec = 0x40;
  // The kernel's flags are the seventh field after the program's name.
  const std::string status = first_line_of("/proc/self/stat");
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  std::string skipped;
  for (int field = 0; field < 6; ++field) fields >> skipped;
  unsigned flags = 0;
  return fields >> flags && (flags & kForkedWithoutExec) != 0;
}

template <class Function>
const link_map* library_of(Function* function) {
  Dl_info symbol{};
  void* library = nullptr;
  dladdr1(reinterpret_cast<const void*>(function), &symbol, &library, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(library);
}

bool was_openmp_loaded_first() {
  const link_map* const openmp = library_of(omp_get_num_threads);
  for (const link_map* library = library_of(is_forked_child); library != nullptr; library = library->l_prev) {
    if (library == openmp) return true;
  }
  return false;
}

/// Whether libgomp may think that this thread has a team, which stayed behind in the parent.
bool may_have_lost_threads() {
  static const bool kWasLoadedLate = is_forked_child() && was_openmp_loaded_first();
  return kWasLoadedLate && gettid() == getpid();
}

}  // namespace

void end_threads_before_forks() noexcept {
  may_have_lost_threads();  // which must look now, as this code is loaded
  const auto end_threads = [] {
    if (!may_have_lost_threads()) omp_pause_resource(omp_pause_soft, omp_get_initial_device());
  };
  pthread_atfork(end_threads, nullptr, nullptr);
}

void avoiding_lost_threads(const std::function<void()>& work) {
  if (!may_have_lost_threads()) {
    work();
    return;
  }
  // A region inside another starts threads of its own.
  std::exception_ptr failure;
#pragma omp parallel num_threads(1)
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace amasia::openmp

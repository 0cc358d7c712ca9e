#include "python/native/places.hpp"

#include "openmp/runtime/interruption.hpp"
#include "python/native/unlocked.hpp"

namespace amasia::python {

std::exception_ptr try_without_gil(const Place& place, const std::function<void()>& work) {
  Unlocked unlocked;
  openmp::Interruption interruption([&] { return unlocked.has_signal_raised(); });
  const openmp::Heeding heeding(&interruption);
  try {
    place.run(work);
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

void throw_any(const std::exception_ptr& failure) {
  if (PyErr_Occurred() != nullptr) throw nanobind::python_error();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace amasia::python

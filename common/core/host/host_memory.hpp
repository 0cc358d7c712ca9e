#pragma once

#include <cstddef>
#include <new>
#include <string>

namespace amasia {

/// A std::bad_alloc that says how much was needed.
class OutOfHostMemory : public std::bad_alloc {
 public:
  explicit OutOfHostMemory(std::size_t needed, const std::string& obstacle);

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

std::size_t host_memory_bytes();

/// Throws OutOfHostMemory unless this much more fits. Linux grants any request, and kills the process that fills it.
void require_host_memory(std::size_t bytes);

}  // namespace amasia

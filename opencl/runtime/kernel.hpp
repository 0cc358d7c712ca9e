#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/devices/runtime.hpp"
#include "core/planning/strips.hpp"
#include "opencl/runtime/errors.hpp"

namespace amasia::opencl {

/// Work-items in all, which are rounded up to whole groups, and in a group. The third dimension counts frames.
struct Range {
  std::array<std::size_t, 3> items;
  std::array<std::size_t, 3> group;
};

inline Range line_of(std::size_t items, std::size_t group, std::size_t frames = 1) {
  return {{items, 1, frames}, {group, 1, 1}};
}

/// The argument for a pointer to local memory.
struct LocalBytes {
  std::size_t count;
};

/// True if all rows start on 16-byte boundaries, and the buffer reaches to the boundary after the last.
bool is_aligned(const Surface& surface);

class Kernel {
 public:
  Kernel(std::shared_ptr<_cl_kernel> kernel, cl_command_queue queue) : kernel_(std::move(kernel)), queue_(queue) {}

  /// Sets the arguments. A Surface becomes two: a pointer and its Layout.
  template <class... Arguments>
  void bind(const Arguments&... arguments) const {
    cl_uint index = 0;
    (set(index, arguments), ...);
  }
  void enqueue(const Range& range) const;

  template <class... Arguments>
  void operator()(const Range& range, const Arguments&... arguments) const {
    bind(arguments...);
    enqueue(range);
  }

 private:
  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  void set(cl_uint& index, const Plain& value) const {
    set_bytes(index, static_cast<const void*>(&value), sizeof(value));
  }
  template <class T>
  void set(cl_uint& index, const Piece<T>& buffer) const {
    set(index, static_cast<void*>(buffer.get()));
  }
  void set(cl_uint& index, const ImagePiece& image) const { set(index, image.surface()); }
  void set(cl_uint& index, LocalBytes bytes) const { set_bytes(index, nullptr, bytes.count); }
  void set(cl_uint& index, const Surface& image) const;
  void set_bytes(cl_uint& index, const void* value, std::size_t bytes) const;

  std::shared_ptr<_cl_kernel> kernel_;
  cl_command_queue queue_;
};

class Program {
 public:
  Program(std::shared_ptr<_cl_program> program, cl_command_queue queue, std::size_t group, bool is_for_cpu)
      : program_(std::move(program)), queue_(queue), group_(group), is_for_cpu_(is_for_cpu) {}

  [[nodiscard]] Kernel kernel(const std::string& name) const;
  [[nodiscard]] cl_program handle() const { return program_.get(); }
  [[nodiscard]] bool is_for_cpu() const { return is_for_cpu_; }

  /// The program's GROUP: a power of two, with which every one of its kernels can be launched.
  [[nodiscard]] std::size_t group() const { return group_; }
  [[nodiscard]] Range items(std::size_t count) const { return line_of(count, group_); }
  [[nodiscard]] Range groups(std::size_t in_frame, std::size_t frames = 1) const {
    return line_of(in_frame * group_, group_, frames);
  }
  /// One work-item a pixel, in groups of TILE_COLS by TILE_ROWS.
  [[nodiscard]] Range pixels(BatchSize size) const {
    const std::size_t cols = std::min<std::size_t>(group_, 32);
    return {{size.frame.cols, size.frame.rows, size.frames}, {cols, group_ / cols, 1}};
  }

 private:
  std::shared_ptr<_cl_program> program_;
  cl_command_queue queue_;
  std::size_t group_;
  bool is_for_cpu_;
};

/// Two forms of something, of which one needs is_aligned() of its images.
template <class T>
struct ByAlignment {
  T aligned;
  T anywhere;

  template <class... Surfaces>
  [[nodiscard]] const T& suiting(const Surfaces&... images) const {
    return (is_aligned(images) && ...) ? aligned : anywhere;
  }
};

inline ByAlignment<Kernel> kernels_of(const ByAlignment<Program>& programs, const std::string& name) {
  return {programs.aligned.kernel(name), programs.anywhere.kernel(name)};
}

}  // namespace amasia::opencl

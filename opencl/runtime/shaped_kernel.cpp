#include "opencl/runtime/shaped_kernel.hpp"

#include <fmt/format.h>

namespace amasia::opencl {

Source ShapedKernel::shaped(Source source, const std::string& group) const {
  source.group = shape_.values.contains(group) ? static_cast<std::size_t>((*this)[group]) : 1;
  source.is_for_cpu = is_for_cpu();
  return source;
}

void ShapedKernel::note_group(const std::string& group, const Program& program) {
  if (shape_.values.contains(group)) shape_.values[group] = static_cast<int>(program.group());
}

Program ShapedKernel::compile(const Source& source, const std::string& group) {
  Program program = runtime_.compile(shaped(source, group));
  note_group(group, program);
  return program;
}

ByAlignment<Program> ShapedKernel::compile_by_alignment(const Source& source, const std::string& group) {
  ByAlignment<Program> programs = runtime_.compile_by_alignment(shaped(source, group));
  note_group(group, programs.aligned);
  return programs;
}

Pipeline ShapedKernel::keyed(Pipeline pipeline) const {
  pipeline.shape_key = key_;
  return pipeline;
}

Pipeline ShapedKernel::described(Pipeline pipeline) const {
  return with_path(keyed(std::move(pipeline)),
                   fmt::format("{}, {}: {}", runtime_.dialect(is_for_cpu()), key_.kernel, to_text(shape_)));
}

}  // namespace amasia::opencl

#include "opencl/runtime/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <bit>
#include <set>

#include "amasia/error.hpp"
#include "core/text/named.hpp"
#include "core/text/text.hpp"
#include "opencl/runtime/checked.hpp"

namespace amasia::opencl {
namespace {

std::string macros_of(const Source& source, std::size_t group) {
  std::string text = fmt::format("#define GROUP {}\n", group);
  for (const auto& [name, value] : source.constants) text += fmt::format("#define {} {}\n", name, to_text(value));
  return text;
}

/// Appends a file unless it is there already, with the files that it includes. A driver would look for those on disk.
void append_file(std::string_view name, std::set<std::string>& present, std::string& text) {
  constexpr std::string_view kOwnFolder = "opencl/";
  constexpr std::string_view kInclude = "#include \"";
  if (name.starts_with(kOwnFolder)) name.remove_prefix(kOwnFolder.size());
  if (!present.emplace(name).second) return;
  const std::string path = (name.starts_with("amasia/") ? "core/include/" : "") + std::string(name);
  const auto files = path.starts_with("core/") ? shared_headers() : kernel_sources();
  text += fmt::format("#line 1 \"{}\"\n", name);
  for (int next = 2; const std::string& line : split(find_named(files, path, "kernel file").text, '\n')) {
    if (line.starts_with(kInclude)) {
      append_file(line.substr(kInclude.size(), line.size() - kInclude.size() - 1), present, text);
      text += fmt::format("#line {} \"{}\"\n", next, name);
    } else {
      text += line == "#pragma once" ? "\n" : line + "\n";
    }
    ++next;
  }
}

cl::Program build(const cl::CommandQueue& queue, const Source& source, std::size_t group) {
  std::string text = macros_of(source, group);
  std::set<std::string> present;
  for (const std::string_view file : source.files) append_file(file, present, text);
  // A borrowed context may hold other devices, which need not accept this text.
  const cl::Device device = info_of<CL_QUEUE_DEVICE>(queue);
  auto program = create<cl::Program>("create a program", info_of<CL_QUEUE_CONTEXT>(queue), text, false);
  const cl_int status = program.build(device, "-cl-std=CL1.2 -w");
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw DeviceError("OpenCL could not compile a program:\n" + program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  check(status, "compile a program");
  return program;
}

/// Registers, for one, can hold a kernel below the device's limit.
bool can_launch_all(cl::Program& program, const cl::Device& device, std::size_t group) {
  std::vector<cl::Kernel> kernels;
  check(program.createKernels(&kernels), "create a program's kernels");
  // NVIDIA's driver says 256 of every kernel, though it compiles one for the size that it requires.
  const bool heeds_requests = info_of<CL_DEVICE_VENDOR>(device).starts_with("NVIDIA");
  return std::ranges::all_of(kernels, [&](const cl::Kernel& kernel) {
    std::size_t largest_group = 0;
    cl_ulong local_bytes = 0;
    check(kernel.getWorkGroupInfo(device, CL_KERNEL_WORK_GROUP_SIZE, &largest_group), "describe a kernel");
    check(kernel.getWorkGroupInfo(device, CL_KERNEL_LOCAL_MEM_SIZE, &local_bytes), "describe a kernel");
    if (heeds_requests)
      largest_group =
          std::max(largest_group, kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device).front());
    return group <= largest_group && local_bytes <= info_of<CL_DEVICE_LOCAL_MEM_SIZE>(device);
  });
}

}  // namespace

const Program& Compiler::compile(const Source& source) {
  const std::string key = fmt::format("{}{}", macros_of(source, source.group), fmt::join(source.files, " "));
  if (const auto found = programs_.find(key); found != programs_.end()) return found->second;

  const cl::CommandQueue queue(queue_, true);
  const cl::Device device = info_of<CL_QUEUE_DEVICE>(queue);
  const std::size_t largest = std::min({source.group, info_of<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device),
                                        info_of<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device).front()});
  for (std::size_t group = std::bit_floor(largest); group > 0; group /= 2) {
    cl::Program program = build(queue, source, group);
    ++builds_;
    if (!can_launch_all(program, device, group)) continue;
    check(clRetainProgram(program.get()), "keep a program");
    return programs_
        .emplace(key, Program({program.get(), clReleaseProgram}, queue_, group, source.is_for_cpu.value_or(false)))
        .first->second;
  }
  throw DeviceError(fmt::format("the OpenCL device has too little local memory for {}", source.files.back()));
}

}  // namespace amasia::opencl

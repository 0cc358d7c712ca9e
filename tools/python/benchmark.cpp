// amasia._benchmark: the harness, around a kernel that is written in Python.

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <filesystem>

#include "core/host/parallel_rows.hpp"
#include "core/text/named.hpp"
#include "core/text/sample_names.hpp"
#include "harness/program/binary.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/program/own_kernel.hpp"

namespace amasia {

/// The build writes this function.
std::vector<Backend> linked_backends();

namespace {

namespace nb = nanobind;

/// Of frames, rows and columns.
nb::object as_array(const Surface& surface) {
  const DeviceInfo& device = surface.owner->info();
  const auto samples = [&](std::size_t bytes) { return static_cast<std::int64_t>(bytes / surface.type.bytes); };
  const auto code = surface.type == SampleType::f32 ? nb::dlpack::dtype_code::Float : nb::dlpack::dtype_code::UInt;
  return nb::cast(
      nb::ndarray<nb::array_api>(
          detail::address_of(surface), {surface.frames, surface.size.rows, surface.size.cols}, nb::handle(),
          {samples(std::max(surface.frame_pitch, surface.frames == 1 ? surface.size.rows * surface.pitch : 0)),
           samples(surface.pitch), 1},
          {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * surface.type.bytes), 1},
          device.is_gpu ? nb::device::cuda::value : nb::device::cpu::value, device.index),
      nb::rv_policy::reference);
}

std::vector<detail::OwnStage> stages_in(const nb::object& kernel, std::uintptr_t stream) {
  if (!nb::hasattr(kernel, "iterate"))
    return {{"kernel", [=](const Surface& in, const Surface& out) { kernel(as_array(in), as_array(out), stream); }}};
  return {{"extract", [=](const Surface& in, const Surface&) { kernel.attr("extract")(as_array(in), stream); }},
          {"iterate", [=](const Surface&, const Surface&) { kernel.attr("iterate")(stream); }},
          {"compress", [=](const Surface&, const Surface& out) { kernel.attr("compress")(as_array(out), stream); }}};
}

Binary binary_for(const std::string& name, const std::string& algorithm_name, const std::string& type,
                  const std::string& backend_name, const std::string& variant, const nb::object& prepare) {
  const Algorithm& algorithm = find_algorithm(algorithm_name);
  if (algorithm.output().kind != Port::Kind::image)
    throw InputError("your own kernel must give an image, and not a table");
  const auto poser = std::ranges::find_if(
      algorithm.posers, [&](const Poser& one) { return type.empty() || name_of(one.form.sample) == type; });
  if (poser == algorithm.posers.end()) throw InputError(algorithm.name + " does not take the type " + type);
  std::vector<Backend> backends = linked_backends();
  std::erase_if(backends, [](const Backend& one) { return one.tunable.has_value(); });  // its buffers have no addresses

  const FormKey form = poser->form;
  const auto prepare_stages = [=, &algorithm](const Device& device, const std::any& operation, BatchSize size) {
    nb::dict parameters;
    for (const auto& [key, value] : AnyOperation(*algorithm.signature, operation, form.sample).facts(size.frame))
      parameters[key.c_str()] = value;
    const std::uintptr_t stream = device.runtime()->queue().stream_number();
    return stages_in(prepare(parameters, nb::make_tuple(size.frames, size.frame.rows, size.frame.cols)), stream);
  };
  return {name, algorithm,
          with_own_kernel(find_named<Backend>(backends, backend_name, "backend for Python"),
                          {form.operation, form.sample, variant, prepare_stages})};
}

// It keeps the GIL, since only this thread runs the kernel.
int run_script(const std::vector<nb::bytes>& words, const std::string& algorithm, const std::string& type,
               const std::string& backend, const std::string& variant, const nb::object& prepare) {
  remember_cores();
  std::vector<const char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), &nb::bytes::c_str);
  const std::string name = std::filesystem::path(argv.at(0)).filename();
  return guarded_main(name, [&] {
    return run_binary(static_cast<int>(argv.size()), argv.data(),
                      binary_for(name, algorithm, type, backend, variant, prepare));
  });
}

}  // namespace
}  // namespace amasia

NB_MODULE(_benchmark, module) { module.def("main", amasia::run_script); }  // NOLINT: the macro's own code

// amasia._native. The package's Python code knows the frameworks, and this knows the kernels.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "amasia/error.hpp"
#include "build_info.hpp"
#include "core/commit.hpp"
#include "python/native/arguments.hpp"
#include "python/native/call.hpp"
#include "python/native/columns.hpp"
#include "python/native/stream.hpp"
#include "python/native/visit.hpp"

namespace amasia::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const OutOfDeviceMemory& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  }
}

std::pair<Shape, std::string_view> output_of(const Operation& operation, const Shape& shape, std::string_view dtype) {
  const Operation::Choice& choice = operation.choice_for(dtype);
  return {operation.output_shape(choice, shape), choice.output};
}

std::optional<std::size_t> run(const Operation& operation, const Frames& input, const Frames& output,
                               const std::string& variant, std::optional<int> threads, std::uintptr_t stream,
                               nb::handle lender, bool may_wait, const Frames* values) {
  return call(operation, input, output, values, {variant, threads, stream, lender},
              may_wait && !operation.signature().safe_levels.empty());
}

nb::dict run_for_table(const Operation& operation, const std::vector<const Frames*>& inputs, const std::string& variant,
                       std::optional<int> threads, std::uintptr_t stream, nb::handle lender) {
  const Operation::Choice& choice = operation.choice_for(inputs);
  static_cast<void>(operation.output_shape(choice, inputs.front()->shape()));  // which checks the sizes and parameters
  if (inputs.front()->is_empty()) return columns_of({}, has_intensities(choice.operation));
  return call_for_table(operation, inputs, {variant, threads, stream, lender});
}

void repeat(const Operation& operation, const Frames& input, const Frames& output, std::uintptr_t stream,
            std::size_t count) {
  call(operation, input, output, nullptr, {name_of(Variant::tuned), std::nullopt, stream, nb::none(), count}, false);
}

std::size_t scratch_of(const Operation& operation, std::size_t frames, std::size_t rows, std::size_t cols, int channels,
                       std::string_view dtype, const std::string& variant, int gpu) {
  return scratch_bytes(operation.choice_for(dtype), {frames, {rows, cols}}, operation.channels_for(channels), variant,
                       gpu);
}

/// Of the operations that take one array.
nb::dict all_arguments() {
  nb::dict all;
  for (const Signature& signature : signatures()) {
    if (signature.forms.front().inputs.size() == 1) all[nb::cast(signature.name)] = arguments_of(signature);
  }
  return all;
}

/// "table", "values" for an array that may come with a value for each frame, or "array".
std::string_view what_it_gives(std::string_view name) {
  const Port& last = std::ranges::find(signatures(), name, &Signature::name)->forms.front().outputs.back();
  if (last.kind == Port::Kind::table) return "table";
  return last.is_optional ? "values" : "array";
}

void bind(nb::module_& module) {
  using nb::arg;
  nb::register_exception_translator(translate);
  nb::set_leak_warnings(false);  // other modules may hold operations until the process ends
  module.attr("version") = build::kVersion;
  module.attr("commit") = build::kCommit;
  module.attr("is_modified") = build::kModified;

  nb::class_<Frames>(module, "Frames")
      .def(nb::init<nb::ndarray<nb::ro>, std::size_t, bool>())
      .def_prop_ro("shape", &Frames::shape)
      .def_prop_ro("dtype", &Frames::dtype)
      .def_prop_ro("may_be_colour", &Frames::may_be_colour)
      .def_prop_ro("is_empty", &Frames::is_empty)
      .def_prop_ro("is_readable_in_place", &Frames::is_readable_in_place)
      .def_prop_ro("is_writable_in_place", &Frames::is_writable_in_place)
      .def("check_as_output_of", &Frames::check_as_output_of);

  nb::class_<Operation>(module, "Operation")
      .def(nb::init<std::string_view, const nb::tuple&>())
      .def_prop_ro("safe_levels", [](const Operation& own) { return own.signature().safe_levels; })
      .def_prop_ro("name", [](const Operation& own) { return own.key().name; })
      .def_prop_ro("gives_one_row", &Operation::gives_one_row)
      .def_prop_ro("joins_channels", &Operation::joins_channels)
      .def_prop_ro("step", &Operation::step)
      .def(
          "__eq__", [](const Operation& a, const Operation& b) { return a.key() == b.key(); }, nb::is_operator())
      .def("__hash__", [](const Operation& own) { return own.key().name.size(); })
      .def("output_type", [](const Operation& own, std::string_view dtype) { return own.choice_for(dtype).output; })
      .def("values_type", [](const Operation& own, std::string_view dtype) { return own.choice_for(dtype).values; })
      .def("output_of",
           [](const Operation& own, const Frames& input) { return output_of(own, input.shape(), input.dtype()); })
      .def("output_of", output_of)
      .def("scratch_bytes", scratch_of)
      .def("repeat", repeat)
      .def("run", run, arg("input"), arg("output"), arg("variant"), arg("threads").none(), arg("stream"),
           arg("lender").none(), arg("may_wait"), arg("values").none())
      .def("run_for_table", run_for_table, arg("inputs"), arg("variant"), arg("threads").none(), arg("stream"),
           arg("lender").none());
  module.def("signatures", all_arguments);
  module.def("gives", what_it_gives);

  nb::class_<TracedStream>(module, "Stream")
      .def(nb::init<const std::vector<std::string>&, const std::vector<TracedStream::Step>&,
                    const std::vector<std::size_t>&, std::size_t, std::size_t, std::size_t, const std::string&,
                    std::optional<int>, std::optional<int>>(),
           arg("inputs"), arg("steps"), arg("outputs"), arg("rows"), arg("cols"), arg("most_frames"), arg("variant"),
           arg("threads").none(), arg("gpu").none())
      .def_prop_ro("bytes", &TracedStream::bytes)
      .def("begin_call", &TracedStream::begin_call)
      .def("push", &TracedStream::push)
      .def("finish", &TracedStream::finish)
      .def("close", &TracedStream::close);
  module.def("current_gpu", [] { return through_cuda(std::nullopt)->key().cuda_device; });

  nb::class_<Visit>(module, "Visit")
      .def(nb::init<int, std::uintptr_t>())
      .def("__enter__", [](const nb::object& own) { return own; })
      .def("__exit__", [](Visit& own, const nb::args& /*exception*/) { own.end(); })
      .def("hold", &Visit::hold);

  module.def("clear_cache", [] {
    release_arrays_of_ended_graphs();
    drop(plan_cache().take_all());
  });
  module.def("cached_bytes", [] { return plan_cache().bytes(); });
}

}  // namespace
}  // namespace amasia::python

NB_MODULE(_native, module) { amasia::python::bind(module); }  // NOLINT: the macro's own code

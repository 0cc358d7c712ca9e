// amasia._native. The package's Python code knows the frameworks, and this knows the kernels.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "amasia/error.hpp"
#include "build_info.hpp"
#include "python/native/call.hpp"
#include "python/native/visit.hpp"

namespace amasia::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const OutOfDeviceMemory& error) {
    PyErr_Format(PyExc_MemoryError, "%s. Pass fewer frames at a time", error.what());
  }
}

std::pair<Shape, std::string_view> output_of(const Operation& operation, const Shape& shape, std::string_view dtype) {
  const Operation::Form& form = operation.form_for(dtype);
  return {operation.output_shape(form, shape), form.output};
}

std::optional<std::size_t> run(const Operation& operation, const Frames& input, const Frames& output,
                               const std::string& variant, std::optional<int> threads, std::uintptr_t stream,
                               bool checks_frames) {
  return call(operation, input, output, {variant, threads, stream}, checks_frames);
}

void repeat(const Operation& operation, const Frames& input, const Frames& output, std::uintptr_t stream,
            std::size_t count) {
  call(operation, input, output, {name_of(Variant::tuned), std::nullopt, stream, count}, false);
}

void bind(nb::module_& module) {
  using nb::arg;
  nb::register_exception_translator(translate);
  nb::set_leak_warnings(false);  // other modules may hold operations until the process ends
  module.attr("version") = build::kVersion;

  nb::class_<Frames>(module, "Frames")
      .def(nb::init<nb::ndarray<nb::ro>, bool, bool>())
      .def_prop_ro("shape", &Frames::shape)
      .def_prop_ro("dtype", &Frames::dtype)
      .def_prop_ro("is_empty", &Frames::is_empty)
      .def_prop_ro("is_readable_in_place", &Frames::is_readable_in_place)
      .def_prop_ro("is_writable_in_place", &Frames::is_writable_in_place)
      .def("check_as_output_of", &Frames::check_as_output_of);

  nb::class_<Operation>(module, "Operation")
      .def_prop_ro("name", [](const Operation& own) { return own.key().name; })
      .def_prop_ro("gives_one_row", &Operation::gives_one_row)
      .def_prop_ro("step", &Operation::step)
      .def(
          "__eq__", [](const Operation& a, const Operation& b) { return a.key() == b.key(); }, nb::is_operator())
      .def("__hash__", [](const Operation& own) { return own.key().name.size(); })
      .def("output_type", [](const Operation& own, std::string_view dtype) { return own.form_for(dtype).output; })
      .def("output_of", output_of)
      .def("output_of",
           [](const Operation& own, const Frames& input) { return output_of(own, input.shape(), input.dtype()); })
      .def("repeat", repeat)
      .def("run", run, arg("input"), arg("output"), arg("variant"), arg("threads").none(), arg("stream"),
           arg("checks_frames"));
  bind_operations(module);

  nb::class_<Visit>(module, "Visit")
      .def(nb::init<int, std::uintptr_t>())
      .def("__enter__", [](const nb::object& own) { return own; })
      .def("__exit__", [](Visit& own, const nb::args& /*exception*/) { own.end(); })
      .def("hold", &Visit::hold);

  module.def("clear_cache", [] {
    release_arrays_of_ended_graphs();
    drop(plan_cache().take_all());
  });
  module.def("cached_bytes", [] { return plan_cache().scratch_bytes(); });
}

}  // namespace
}  // namespace amasia::python

NB_MODULE(_native, module) { amasia::python::bind(module); }  // NOLINT: the macro's own code

// windrow._native, which only the package's own code calls.

#include <nanobind/stl/string.h>

#include <bit>

#include "operand.hpp"

namespace windrow::python {
namespace {

PyObject* exception_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
    case ErrorCode::invalid_matrix:
    case ErrorCode::wrong_memory:
      return PyExc_ValueError;
    case ErrorCode::out_of_memory:
      return PyExc_MemoryError;
    case ErrorCode::not_finite:
      return PyExc_FloatingPointError;
    default:
      return PyExc_RuntimeError;
  }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetString(exception_for(error.code()), error.what());
  }
}

void bind_device(nb::module_& module) {
  nb::class_<Device>(module, "Device")
      .def(nb::new_([](const std::string& name, int threads, std::uintptr_t stream,
                       const std::string& tuning, bool check_numerics) {
        return Device::named(name, {.threads = threads,
                                    .stream = std::bit_cast<void*>(stream),
                                    .tuning = tuning,
                                    .check_numerics = check_numerics});
      }))
      .def("description", &Device::description)
      .def("synchronize", &Device::synchronize, nb::call_guard<WithoutGil>());
  module.def("full_name", [](const std::string& name) {
    return (name == "best" ? Device::best() : Device::named(name)).name();
  });
}

/// The array in a DLPack capsule, with Python's buffer protocol; or None, if it is read-only. Old
/// capsules cannot say whether they are.
nb::object writable_view(nb::handle capsule, bool trusts_old_capsules) {
  const bool is_old = PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0;
  nb::ndarray<nb::array_api> array;
  if ((is_old && !trusts_old_capsules) || !nb::try_cast(capsule, array, false)) return nb::none();
  return nb::cast(array, nb::rv_policy::reference);
}

}  // namespace
}  // namespace windrow::python

NB_MODULE(_native, module) {  // NOLINT: nanobind's own code
  using namespace windrow::python;
  nb::register_exception_translator(translate);
  // Threads that outlive the interpreter still hold their Devices.
  nb::set_leak_warnings(false);
  finish_work_before_fork_and_exit();
  module.attr("version") = windrow::version();
  module.def("writable_view", writable_view);
  bind_device(module);
  bind_matrices(module);
  bind_conversions(module);
  bind_vectors(module);
  bind_solvers(module);
  bind_batches(module);
}

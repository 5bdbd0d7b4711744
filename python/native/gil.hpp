#pragma once

// Releases and takes the GIL. Unlike nanobind's guards, these survive a fork and the interpreter's
// exit while other threads are in the middle of a call.

#include <nanobind/nanobind.h>

namespace windrow::python {

namespace nb = nanobind;

/// A scope in which the library works, and Python's other threads run.
struct WithoutGil {
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();
};

/// A scope within that one, in which the library calls back into Python.
struct WithGil {
  WithGil();
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil();
};

/// Calls a Python function from within `WithGil`.
nb::object call_back(nb::handle function, const nb::tuple& arguments);

/// Makes a fork, and the end of the process, wait until no thread is working in the library.
void finish_work_before_fork_and_exit();

}  // namespace windrow::python

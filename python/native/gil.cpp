#include "gil.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace windrow::python {
namespace {

/// The threads that are in the library without the GIL. Only one that has the GIL can join them.
std::atomic<int> working = 0;
thread_local PyThreadState* released = nullptr;
/// The forks that Python is preparing, in all threads and in this one. The GIL guards them.
int forks = 0;
thread_local int own_forks = 0;

void nap() { std::this_thread::sleep_for(std::chrono::microseconds(100)); }

/// At exit, Python before 3.14 ends a daemon thread that asks for the GIL with pthread_exit, which
/// aborts the process when it unwinds through C++. Such a thread sleeps for good instead.
template <class Job>
auto sleeping_if_ended(const Job& call_into_python) {
  try {
    return call_into_python();
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void release_gil() {
  while (forks > own_forks) {
    PyThreadState* const waiting = PyEval_SaveThread();
    nap();
    sleeping_if_ended([&] { PyEval_RestoreThread(waiting); });
  }
  ++working;
  released = PyEval_SaveThread();
}

void take_gil() {
  --working;
  sleeping_if_ended([] { PyEval_RestoreThread(released); });
}

/// A solve asks for the GIL several times a second, so this does not wait for its end.
void wait_for_workers() {
  while (working > 0) nap();
}

}  // namespace

WithoutGil::WithoutGil() { release_gil(); }
WithoutGil::~WithoutGil() { take_gil(); }
WithGil::WithGil() { take_gil(); }
WithGil::~WithGil() { release_gil(); }

nb::object call_back(nb::handle function, const nb::tuple& arguments) {
  PyObject* const result =
      sleeping_if_ended([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

void finish_work_before_fork_and_exit() {
  // A child would inherit locks that nobody releases, and matrices that are half updated.
  // Python's hooks run before those of pthread_atfork, whose locks a worker may need.
  const auto before = [] {
    ++forks, ++own_forks;
    wait_for_workers();
  };
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("before") = nb::cpp_function(before),
      nb::arg("after_in_parent") = nb::cpp_function([] { --forks, --own_forks; }),
      nb::arg("after_in_child") = nb::cpp_function([] { forks = own_forks = 0; }));
  // Static objects, such as a GPU's runtime, are destroyed after this.
  Py_AtExit(wait_for_workers);
}

}  // namespace windrow::python

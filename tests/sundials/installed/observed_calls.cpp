#include "observed_calls.hpp"

#include <cvode/cvode.h>
#include <ida/ida.h>

#include <cmath>

namespace windrow::test {

Trial* trial = nullptr;

namespace {

sunrealtype relative_tolerance;
std::vector<double> absolute_tolerances;  // One for all elements, or one for each.

struct Integrator {
  int (*set_tolerance)(void*, sunrealtype, sunrealtype);
  int (*set_tolerances)(void*, sunrealtype, N_Vector);
  int (*set_step_limit)(void*, long);
  int (*get_steps)(void*, long*);

  int tolerate(void* memory, sunrealtype relative, sunrealtype absolute) const {
    prepare(memory, relative, {absolute});
    return set_tolerance(memory, relative * trial->tightening, absolute * trial->tightening);
  }

  int tolerate(void* memory, sunrealtype relative, N_Vector absolute) const {
    prepare(memory, relative, elements_of(absolute));
    N_Vector tightened = N_VClone(absolute);
    N_VScale(trial->tightening, absolute, tightened);
    const int status = set_tolerances(memory, relative * trial->tightening, tightened);
    N_VDestroy(tightened);
    return status;
  }

  void prepare(void* memory, sunrealtype relative, const std::vector<double>& absolute) const {
    relative_tolerance = relative;
    absolute_tolerances = absolute;
    if (trial->tightening < 1) set_step_limit(memory, 1000000);
  }

  template <class Solve>
  int observe(void* memory, N_Vector y, const Solve& solve) const {
    const long before = steps_of(memory);
    const int status = solve();
    trial->steps += steps_of(memory) - before;
    trial->stopped |= status < 0;
    if (status != 0) return status;  // A root is at a time of its own.
    Output output{elements_of(y), {}};
    for (std::size_t i = 0; i < output.y.size(); ++i) {
      output.allowed.push_back(relative_tolerance * std::abs(output.y[i]) +
                               absolute_tolerances[i % absolute_tolerances.size()]);
    }
    trial->outputs.push_back(output);
    return status;
  }

  long steps_of(void* memory) const {
    long steps = 0;
    get_steps(memory, &steps);
    return steps;
  }

  static std::vector<double> elements_of(N_Vector v) {
    return {N_VGetArrayPointer(v), N_VGetArrayPointer(v) + N_VGetLength(v)};
  }
};

const Integrator cvode{CVodeSStolerances, CVodeSVtolerances, CVodeSetMaxNumSteps, CVodeGetNumSteps};
const Integrator ida{IDASStolerances, IDASVtolerances, IDASetMaxNumSteps, IDAGetNumSteps};

}  // namespace

extern "C" {

N_Vector observed_N_VNew_Serial(sunindextype length, SUNContext context) {
  ++trial->vectors_made;
  return trial->constructor(length, context);
}

int observed_CVodeSStolerances(void* memory, sunrealtype relative, sunrealtype absolute) {
  return cvode.tolerate(memory, relative, absolute);
}

int observed_CVodeSVtolerances(void* memory, sunrealtype relative, N_Vector absolute) {
  return cvode.tolerate(memory, relative, absolute);
}

int observed_IDASStolerances(void* memory, sunrealtype relative, sunrealtype absolute) {
  return ida.tolerate(memory, relative, absolute);
}

int observed_IDASVtolerances(void* memory, sunrealtype relative, N_Vector absolute) {
  return ida.tolerate(memory, relative, absolute);
}

int observed_CVode(void* memory, sunrealtype until, N_Vector y, sunrealtype* t, int task) {
  return cvode.observe(memory, y, [&] { return CVode(memory, until, y, t, task); });
}

int observed_IDASolve(void* memory, sunrealtype until, sunrealtype* t, N_Vector y, N_Vector slope,
                      int task) {
  return ida.observe(memory, y, [&] { return IDASolve(memory, until, t, y, slope, task); });
}

}  // extern "C"

}  // namespace windrow::test

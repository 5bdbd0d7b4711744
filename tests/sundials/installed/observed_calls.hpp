#pragma once

// An installed example is compiled with a few calls renamed to observed_*. Those make the vector
// that the trial names, and note what the integrator returns.

#include <vector>

#include "windrow/sundials.h"

namespace windrow::test {

/// The solution at a time that the example asked for.
struct Output {
  std::vector<double> y;
  /// What the example's tolerances allow each element.
  std::vector<double> allowed;
};

struct Trial {
  N_Vector (*constructor)(sunindextype, SUNContext);
  /// Multiplies the example's tolerances.
  sunrealtype tightening = 1;

  int vectors_made = 0;
  long steps = 0;
  bool stopped = false;  ///< The integrator gave up.
  std::vector<Output> outputs = {};
};

/// The one that is running.
extern Trial* trial;

}  // namespace windrow::test

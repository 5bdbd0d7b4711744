// Runs an installed example with the serial vector and with Windrow's, and compares their steps and
// errors. The errors are against a third run, with the serial vector and much tighter tolerances.

#include <nvector/nvector_serial.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "observed_calls.hpp"

extern "C" int example_main(int argc, char** argv);

namespace windrow::test {
namespace {

// Rounding moves an integrator to other steps, whose errors are of the same size but not the same.
constexpr double most_error_ratio = 3;
constexpr double most_change_in_steps = 0.2;

/// The largest WRMS norm of the error at any output, in units of the tolerance.
double error_of(const Trial& run, const Trial& reference) {
  double largest = 0;
  for (std::size_t k = 0; k < reference.outputs.size(); ++k) {
    const Output& exact = reference.outputs[k];
    double squares = 0;
    for (std::size_t i = 0; i < exact.y.size(); ++i) {
      squares += std::pow((run.outputs[k].y[i] - exact.y[i]) / exact.allowed[i], 2);
    }
    if (std::isnan(squares)) return INFINITY;
    largest = std::max(largest, std::sqrt(squares / static_cast<double>(exact.y.size())));
  }
  return largest;
}

bool holds(bool condition, const char* otherwise) {
  if (!condition) std::printf("FAILED: %s\n", otherwise);
  return condition;
}

bool compare(int argc, char** argv) {
  Trial reference{N_VNew_Serial, 1e-3};
  Trial serial{N_VNew_Serial};
  Trial windrow{N_VNew_Windrow};
  for (Trial* run : {&reference, &serial, &windrow}) {
    trial = run;
    if (!holds(example_main(argc, argv) == 0, "the example reported a failure") ||
        !holds(run->vectors_made > 0 && !run->outputs.empty(), "the example was not observed") ||
        !holds(run->outputs.size() == reference.outputs.size(),
               "the runs stopped at other times")) {
      return false;
    }
  }

  const double serial_error = error_of(serial, reference);
  const double windrow_error = error_of(windrow, reference);
  const double step_ratio = static_cast<double>(windrow.steps) / static_cast<double>(serial.steps);
  std::printf("\nserial: %ld steps, error %.3g; Windrow: %ld steps, error %.3g\n", serial.steps,
              serial_error, windrow.steps, windrow_error);
  return holds(N_VGetFailure_Windrow() == nullptr, N_VGetFailure_Windrow()) &&
         holds(std::isfinite(serial_error), "the serial vector's error is not finite") &&
         holds(windrow_error <= most_error_ratio * serial_error, "Windrow's error is larger") &&
         holds(std::abs(step_ratio - 1) <= most_change_in_steps, "the step counts differ");
}

}  // namespace
}  // namespace windrow::test

int main(int argc, char** argv) { return windrow::test::compare(argc, argv) ? 0 : 1; }

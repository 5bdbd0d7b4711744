// Runs an installed example with the serial vector and with Windrow's, and compares their steps and
// errors. The errors are against one more run, with the serial vector and much tighter tolerances.

#include <nvector/nvector_serial.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "observed_calls.hpp"

extern "C" int example_main(int argc, char** argv);

namespace windrow::test {
namespace {

// A change of the tolerances in their last digits moves an integrator to other steps, and changes
// its error up to eightfold. So medians over such changes are compared.
constexpr int runs_per_vector = 9;
// Some examples stop under many such changes, with any vector. Those runs are replaced.
constexpr int most_stops_per_run = 4;
constexpr double most_error_ratio = 2;
constexpr double most_change_in_steps = 0.1;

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

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::runtime_error(otherwise);
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Medians {
  double steps;
  double error;
  int stops;
};

struct Example {
  int argc;
  char** argv;

  Trial run(Trial planned) const {
    trial = &planned;
    const int status = example_main(argc, argv);
    trial = nullptr;
    require(N_VGetFailure_Windrow() == nullptr, N_VGetFailure_Windrow());
    if (planned.stopped) return planned;
    require(status == 0, "the example reported a failure");
    require(planned.vectors_made > 0 && !planned.outputs.empty(), "the example was not observed");
    return planned;
  }

  struct Series {
    std::vector<Trial> finished = {};
    int stops = 0;
  };

  /// Changes the last digits of the tolerances until `count` runs have finished.
  Series finish(int count, decltype(Trial::constructor) constructor, sunrealtype tightening) const {
    Series series;
    for (int k = 0; std::ssize(series.finished) < count; ++k) {
      const Trial done = run(
          {constructor, tightening * (1 + static_cast<sunrealtype>(1000 * k) * SUN_UNIT_ROUNDOFF)});
      if (done.stopped) {
        require(++series.stops <= most_stops_per_run * runs_per_vector, "too many runs stopped");
      } else {
        series.finished.push_back(done);
      }
    }
    return series;
  }

  Medians measure(decltype(Trial::constructor) constructor, const Trial& reference) const {
    const Series series = finish(runs_per_vector, constructor, 1);
    std::vector<double> steps;
    std::vector<double> errors;
    for (const Trial& done : series.finished) {
      require(done.outputs.size() == reference.outputs.size(), "a run has other outputs");
      steps.push_back(static_cast<double>(done.steps));
      errors.push_back(error_of(done, reference));
      require(std::isfinite(errors.back()), "a solution is not finite");
    }
    return {median(steps), median(errors), series.stops};
  }
};

void compare(const Example& example) {
  const Trial reference = example.finish(1, N_VNew_Serial, 1e-3).finished.front();
  const Medians serial = example.measure(N_VNew_Serial, reference);
  const Medians windrow = example.measure(N_VNew_Windrow, reference);
  std::fprintf(
      stderr, "serial: %g steps, error %.3g, %d stops; Windrow: %g steps, error %.3g, %d stops\n",
      serial.steps, serial.error, serial.stops, windrow.steps, windrow.error, windrow.stops);
  require(windrow.stops == 0 || serial.stops > 0, "runs stop only with Windrow's vector");
  require(windrow.error <= most_error_ratio * serial.error, "Windrow's error is larger");
  require(std::abs(windrow.steps / serial.steps - 1) <= most_change_in_steps,
          "the step counts differ");
}

}  // namespace
}  // namespace windrow::test

int main(int argc, char** argv) {
  try {
    windrow::test::require(std::freopen("/dev/null", "w", stdout) != nullptr,
                           "cannot silence the example's tables");
    windrow::test::compare({argc, argv});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "FAILED: %s\n", error.what());
    return 1;
  }
}

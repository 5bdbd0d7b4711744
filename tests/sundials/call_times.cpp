// Prints the nanoseconds that a call takes with the serial vector and with Windrow's, on the CPU.

#include <nvector/nvector_serial.h>

#include <sundials/sundials_context.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>

#include "windrow/sundials.h"

namespace {

struct Call {
  const char* name;
  void (*run)(N_Vector* v);
};

constexpr int terms = 5;
sunrealtype coefficients[terms] = {1, 2, 3, 4, 5};

constexpr Call calls[] = {
    {"N_VLinearSum", [](N_Vector* v) { N_VLinearSum(2, v[0], 3, v[1], v[terms]); }},
    {"N_VLinearCombination",
     [](N_Vector* v) { N_VLinearCombination(terms, coefficients, v, v[terms]); }},
    {"N_VAbs", [](N_Vector* v) { N_VAbs(v[0], v[terms]); }},
    {"N_VWrmsNorm", [](N_Vector* v) { N_VWrmsNorm(v[0], v[1]); }},
    {"N_VMin", [](N_Vector* v) { N_VMin(v[0]); }}};

/// The best of several batches. This destroys `model`.
double nanoseconds(const Call& call, N_Vector model) {
  N_Vector* const v = N_VCloneVectorArray(terms + 1, model);
  N_VConstVectorArray(terms + 1, 1, v);
  const auto repeats = static_cast<int>(1 + 400000 / (N_VGetLength(model) + 100));
  double best = std::numeric_limits<double>::infinity();
  for (int batch = 0; batch < 30; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) call.run(v);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count() / repeats);
  }
  N_VDestroyVectorArray(v, terms + 1);
  N_VDestroy(model);
  return best;
}

}  // namespace

int main() {
  sundials::Context context;
  for (const Call& call : calls) {
    for (const sunindextype length : {3, 100, 1000, 100000}) {
      N_Vector serial = N_VNew_Serial(length, context);
      N_VEnableFusedOps_Serial(serial, SUNTRUE);
      std::printf("%-21s n = %-7ld serial %7.0f", call.name, static_cast<long>(length),
                  nanoseconds(call, serial));
      std::printf("  Windrow %7.0f\n", nanoseconds(call, N_VNew_Windrow(length, context)));
    }
  }
  return N_VGetFailure_Windrow() == nullptr ? 0 : 1;
}

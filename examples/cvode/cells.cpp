// Integrates the stiff cells of cells.hpp with CVODE and a batched LU, and checks the first.
//
//   cvode_cells [cpu | cuda | hip | klu] [CELLS]
//
// For comparison, `klu` uses SUNDIALS's serial vector and KLU on the block-diagonal matrix.

#include "cells.hpp"

#include <cvode/cvode.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#ifdef WITH_KLU
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_klu.h>
#endif

namespace {

constexpr sunrealtype end_time = 321.8122;
constexpr double first_at_end = 7.3713e-4;

Cells cells_of(N_Vector y, bool wants_jacobians, sunrealtype* out) {
  return {N_VGetLength(y) / species, wants_jacobians, N_VGetDeviceArrayPointer_Windrow(y), out};
}

int right_hand_side(sunrealtype /*t*/, N_Vector y, N_Vector slope, void* /*user_data*/) {
  compute_beside(slope, cells_of(y, false, N_VGetDeviceArrayPointer_Windrow(slope)));
  return 0;
}

int jacobian(sunrealtype /*t*/, N_Vector y, N_Vector /*slope*/, SUNMatrix J, void* /*user_data*/,
             N_Vector /*spare*/, N_Vector /*spare*/, N_Vector /*spare*/) {
#ifdef WITH_KLU
  if (SUNMatGetID(J) == SUNMATRIX_SPARSE) {
    const Cells cells = cells_of(y, true, SM_DATA_S(J));
    compute_beside(y, cells);
    for (sunindextype i = 0; i <= cells.count * species; ++i)
      SM_INDEXPTRS_S(J)[i] = i / species * entries + offsets[i % species];
    for (sunindextype e = 0; e < cells.count * entries; ++e)
      SM_INDEXVALS_S(J)[e] = e / entries * species + columns[e % entries];
    return 0;
  }
#endif
  N_Vector values = SUNMatrix_Windrow_Values(J);
  compute_beside(values, cells_of(y, true, N_VGetDeviceArrayPointer_Windrow(values)));
  return 0;
}

bool integrate(N_Vector y, SUNMatrix J, SUNLinearSolver solver) {
  if (y == nullptr || J == nullptr || solver == nullptr) return false;
  sunrealtype* const state = N_VGetHostArrayPointer_Windrow(y);
  for (sunindextype i = 0; i < N_VGetLength(y); ++i)
    state[i] = i % species == 0 ? 1 : i % species == 7 ? SUN_RCONST(0.0057) : 0;
  N_VCopyToDevice_Windrow(y);

  const auto start = std::chrono::steady_clock::now();
  void* cvode = CVodeCreate(CV_BDF, y->sunctx);
  sunrealtype t = 0;
  long steps = -1;
  if (CVodeInit(cvode, right_hand_side, t, y) == CV_SUCCESS &&
      CVodeSStolerances(cvode, 1e-6, 1e-10) == CV_SUCCESS &&
      CVodeSetLinearSolver(cvode, solver, J) == CV_SUCCESS &&
      CVodeSetJacFn(cvode, jacobian) == CV_SUCCESS &&
      CVodeSetMaxNumSteps(cvode, 5000) == CV_SUCCESS &&
      CVode(cvode, end_time, y, &t, CV_NORMAL) == CV_SUCCESS) {
    CVodeGetNumSteps(cvode, &steps);
  }
  N_VCopyFromDevice_Windrow(y);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%ld steps in %.2f s; y[0] = %.6e\n", steps, taken.count(), state[0]);
  CVodeFree(&cvode);
  SUNLinSolFree(solver);
  SUNMatDestroy(J);
  return steps > 0 && std::abs(state[0] / first_at_end - 1) < 1e-3;
}

bool run(const char* device, sunindextype count, SUNContext context) {
#ifdef WITH_KLU
  if (device == std::string_view("klu")) {
    const sunindextype rows = count * species;
    N_Vector y = N_VNew_Serial(rows, context);
    N_VEnableFusedOps_Serial(y, SUNTRUE);
    SUNMatrix J = SUNSparseMatrix(rows, rows, count * entries, CSR_MAT, context);
    const bool right = integrate(y, J, SUNLinSol_KLU(y, J, context));
    N_VDestroy(y);
    return right;
  }
#endif
  N_Vector y = N_VNewOn_Windrow(count * species, device, nullptr, context);
  SUNMatrix J = SUNMatrix_Windrow(y, count, CSR_MAT, offsets, columns);
  SUNLinearSolver solver = SUNLinSol_Windrow(y, J, nullptr);
  const bool right = integrate(y, J, solver);
  N_VDestroy(y);
  return right;
}

}  // namespace

int main(int argc, char** argv) {
  SUNContext context = nullptr;
#if SUNDIALS_VERSION_MAJOR >= 7
  SUNContext_Create(SUN_COMM_NULL, &context);
#else
  SUNContext_Create(nullptr, &context);
#endif
  const bool right =
      run(argc > 1 ? argv[1] : "cpu", argc > 2 ? std::stoi(argv[2]) : 100'000, context);
  const char* const failure = N_VGetFailure_Windrow();
  if (failure != nullptr) std::fprintf(stderr, "%s\n", failure);
  SUNContext_Free(&context);
  return right && failure == nullptr ? 0 : 1;
}

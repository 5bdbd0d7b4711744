// Integrates the stiff system of relaxation.hpp with CVODE, and checks the answer.
//
//   cvode_relaxation [cpu | cuda | hip]
//   mpiexec -n 2 cvode_relaxation_mpi [cpu | cuda | hip]

#include "relaxation.hpp"

#include <cvode/cvode.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#ifdef WITH_MPI
#include <nvector/nvector_mpiplusx.h>
#endif

namespace {

constexpr sunindextype equations = 20000;
constexpr sunrealtype end_time = 1;
constexpr sunrealtype tolerance = sizeof(sunrealtype) == sizeof(double) ? 1e-8 : 1e-5;

#ifdef WITH_MPI
N_Vector local_part(N_Vector v) { return N_VGetLocalVector_MPIPlusX(v); }
#else
N_Vector local_part(N_Vector v) { return v; }
#endif

int right_hand_side(sunrealtype t, N_Vector y, N_Vector slope, void* user_data) {
  auto* const rates = static_cast<N_Vector>(user_data);
  const Slopes slopes{N_VGetLength(rates),
                      std::cos(t),
                      std::sin(t),
                      N_VGetDeviceArrayPointer_Windrow(rates),
                      N_VGetDeviceArrayPointer_Windrow(local_part(y)),
                      N_VGetDeviceArrayPointer_Windrow(local_part(slope))};
  compute_beside(local_part(slope), slopes);
  return 0;
}

/// Returns the number of steps, or -1.
long integrate(N_Vector y, N_Vector rates, SUNContext context) {
  void* cvode = CVodeCreate(CV_BDF, context);
  SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 10, context);
  sunrealtype t = 0;
  long steps = -1;
  if (CVodeInit(cvode, right_hand_side, t, y) == CV_SUCCESS &&
      CVodeSetUserData(cvode, rates) == CV_SUCCESS &&
      CVodeSStolerances(cvode, tolerance, tolerance) == CV_SUCCESS &&
      CVodeSetLinearSolver(cvode, gmres, nullptr) == CV_SUCCESS &&
      CVode(cvode, end_time, y, &t, CV_NORMAL) == CV_SUCCESS) {
    CVodeGetNumSteps(cvode, &steps);
  }
  CVodeFree(&cvode);
  SUNLinSolFree(gmres);
  return steps;
}

bool solve_share(const char* device, int rank, int ranks, SUNContext context) {
  const sunindextype first = equations * rank / ranks;
  const sunindextype count = equations * (rank + 1) / ranks - first;
  N_Vector rates = N_VNewOn_Windrow(count, device, nullptr, context);
  if (rates == nullptr) return false;
  sunrealtype* const k = N_VGetHostArrayPointer_Windrow(rates);
  for (sunindextype i = 0; i < count; ++i) {
    k[i] = 1 + 99 * static_cast<sunrealtype>(first + i) / equations;
  }
  N_VCopyToDevice_Windrow(rates);

  N_Vector y = N_VClone(rates);
  N_VConst(2, y);
#ifdef WITH_MPI
  N_Vector whole = N_VMake_MPIPlusX(MPI_COMM_WORLD, y, context);
  const long steps = integrate(whole, rates, context);
  N_VDestroy(whole);
#else
  const long steps = integrate(y, rates, context);
#endif

  N_VCopyFromDevice_Windrow(y);
  const sunrealtype* const answer = N_VGetHostArrayPointer_Windrow(y);
  sunrealtype error = 0;
  for (sunindextype i = 0; i < count; ++i) {
    const sunrealtype exact = std::cos(end_time) + std::exp(-k[i] * end_time);
    error = std::max(error, std::isnan(answer[i]) ? INFINITY : std::abs(answer[i] - exact));
  }
  std::printf("%s, rank %d of %d: %ld steps, largest error %.2e\n", device, rank, ranks, steps,
              error);
  N_VDestroy(y);
  N_VDestroy(rates);
  return steps > 0 && error < 100 * tolerance;
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
  SUNContext context = nullptr;
#if SUNDIALS_VERSION_MAJOR >= 7
  SUNContext_Create(SUN_COMM_NULL, &context);
#else
  SUNContext_Create(nullptr, &context);
#endif

  bool right = solve_share(argc > 1 ? argv[1] : "cpu", rank, ranks, context);
  if (const char* failure = N_VGetFailure_Windrow()) {
    std::fprintf(stderr, "%s\n", failure);
    right = false;
  }

  SUNContext_Free(&context);
#ifdef WITH_MPI
  if (!right) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Finalize();
#endif
  return right ? 0 : 1;
}

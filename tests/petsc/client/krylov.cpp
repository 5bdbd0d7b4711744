// Solves with whatever the options ask for. Each result is the reason, the iterations, the true
// residual over b's norm, PETSc's residual over the same, and the length of the history.

#include <petscksp.h>

#include <array>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace client {
namespace {

Object<KSP> solver_for(Mat A, Mat for_preconditioner) {
  Object<KSP> ksp;
  must(KSPCreate(PETSC_COMM_WORLD, ksp.address()));
  must(KSPSetOperators(ksp, A, for_preconditioner));
  must(KSPSetTolerances(ksp, 1e-9, 0, 1e5, 500));
  must(KSPSetResidualHistory(ksp, nullptr, PETSC_DECIDE, PETSC_TRUE));
  must(KSPSetFromOptions(ksp));
  return ksp;
}

void solve(const char* name, KSP ksp, Mat A, Vec x) {
  const Object<Vec> b = left_vector(A, 0);
  must(MatMult(A, right_vector(A, 1), b));
  record(name, [&] {
    must(KSPSolve(ksp, b, x));
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscInt iterations = 0;
    PetscInt history = 0;
    std::array<PetscReal, 3> norms{};
    const Object<Vec> r = left_vector(A, 0);
    must(KSPGetConvergedReason(ksp, &reason));
    must(KSPGetIterationNumber(ksp, &iterations));
    must(KSPGetResidualHistory(ksp, nullptr, &history));
    must(MatMult(A, x, r));
    must(VecAXPY(r, -1, b));
    must(VecNorm(b, NORM_2, &norms[0]));
    must(VecNorm(r, NORM_2, &norms[1]));
    must(KSPGetResidualNorm(ksp, &norms[2]));
    return Numbers{static_cast<double>(reason), static_cast<double>(iterations),
                   norms[1] / norms[0], norms[2] / norms[0], static_cast<double>(history)};
  });
}

/// Seven points on a cube, with zeros beyond its faces or with no flow through them.
Object<Mat> laplacian(PetscInt side, bool is_singular) {
  const PetscInt order = side * side * side;
  Object<Mat> A = empty_matrix(order, order, 7);
  PetscInt begin = 0;
  PetscInt end = 0;
  must(MatGetOwnershipRange(A, &begin, &end));
  for (PetscInt row = begin; row < end; ++row) {
    PetscScalar diagonal = is_singular ? 0 : 6;
    for (PetscInt stride = 1; stride < order; stride *= side) {
      for (const PetscInt step : {-1, 1}) {
        if (const PetscInt at = row / stride % side + step; at < 0 || at == side) continue;
        must(MatSetValue(A, row, row + step * stride, -1, INSERT_VALUES));
        diagonal += is_singular ? 1 : 0;
      }
    }
    must(MatSetValue(A, row, row, diagonal, INSERT_VALUES));
  }
  assemble(A);
  return A;
}

}  // namespace

void solve_poisson() {
  const Object<Mat> A = laplacian(32, false);
  solve("poisson", solver_for(A, A), A, right_vector(A, 0));
}

void solve_with_new_values() {
  const Object<Mat> A = laplacian(16, false);
  const Object<KSP> ksp = solver_for(A, A);
  const Object<Vec> x = right_vector(A, 0);
  solve("old values", ksp, A, x);
  must(MatShift(A, 1000));
  solve("new values", ksp, A, x);
}

void solve_with_zero_row() {
  const Object<Mat> A = laplacian(4, false);
  const Object<KSP> ksp = solver_for(A, A);
  const Object<Vec> x = right_vector(A, 0);
  const PetscInt row = 5;
  solve("whole", ksp, A, x);
  must(MatZeroRows(A, 1, &row, 0, nullptr, nullptr));
  solve("zero row", ksp, A, x);
}

void solve_with_modes() {
  const Object<Mat> A = matrix_of({.side = 12, .unknowns = 3, .is_symmetric = true});
  const std::array<Object<Vec>, 4> owned{right_vector(A, 1), right_vector(A, 2), right_vector(A, 3),
                                         right_vector(A, 4)};
  std::array<Vec, 4> modes{};
  for (std::size_t j = 0; j < modes.size(); ++j) {
    modes[j] = owned[j];
    for (std::size_t k = 0; k < j; ++k) {
      PetscScalar part = 0;
      must(VecDot(modes[j], modes[k], &part));
      must(VecAXPY(modes[j], -part, modes[k]));
    }
    must(VecNormalize(modes[j], nullptr));
  }
  Object<MatNullSpace> space;
  must(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, 4, modes.data(), space.address()));
  must(MatSetNearNullSpace(A, space));
  solve("modes", solver_for(A, A), A, right_vector(A, 0));
}

void solve_in_turn() {
  const Object<Mat> A = laplacian(16, false);
  const Object<KSP> ksp = solver_for(A, A);
  const Object<Vec> x = right_vector(A, 0);
  solve("first", ksp, A, x);
  must(KSPSetInitialGuessNonzero(ksp, PETSC_TRUE));
  solve("solved already", ksp, A, x);
  must(KSPSetInitialGuessNonzero(ksp, PETSC_FALSE));
  must(MatShift(A, 1000));
  solve("new values", ksp, A, x);

  must(MatShift(A, -1000));
  const Object<KSP> changing = solver_for(A, A);
  must(KSPSolve(changing, right_vector(A, 1), x));
  must(KSPSetType(changing, KSPGMRES));
  solve("another method", changing, A, x);
  must(KSPSetFromOptions(changing));
  must(KSPSolve(changing, right_vector(A, 1), x));
  PC pc = nullptr;
  must(KSPGetPC(changing, &pc));
  must(PCSetType(pc, PCSOR));
  must(PCSORSetSymmetric(pc, SOR_FORWARD_SWEEP));
  solve("another preconditioner", changing, A, x);

  const Object<Mat> general = matrix_of({.side = 16});
  must(KSPSetOperators(ksp, general, general));
  solve("not symmetric", ksp, general, x);

  Object<Mat> unseen;
  const Mat parts[]{general};
  must(MatCreateComposite(PETSC_COMM_WORLD, 1, parts, unseen.address()));
  solve("matrix-free", solver_for(unseen, general), general, x);

  const Object<Mat> singular = laplacian(16, true);
  Object<MatNullSpace> constants;
  must(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, nullptr, constants.address()));
  must(MatSetNullSpace(singular, constants));
  solve("singular", solver_for(singular, singular), singular, x);

  const Object<KSP> with_test = solver_for(A, A);
  const auto stop_at_two = [](KSP, PetscInt done, PetscReal, KSPConvergedReason* reason, void*) {
    *reason = done < 2 ? KSP_CONVERGED_ITERATING : KSP_CONVERGED_ITS;
    return PetscErrorCode{};
  };
  must(KSPSetConvergenceTest(with_test, stop_at_two, nullptr, nullptr));
  solve("own test", with_test, A, x);

  must(KSPSetOperators(ksp, A, A));
  must(MatShift(A, PETSC_INFINITY * PETSC_INFINITY));
  solve("not finite", ksp, A, x);
}

}  // namespace client

// Times CG with hypre's and PETSc's multigrid on a file of suites/amg_system.hpp, on any number of
// ranks. It prints a line of JSON for each set of options.

#include <petscksp.h>

#include <exception>
#include <vector>

#include "suites/amg_system.hpp"

namespace {

using windrow::bench::AmgSystem;

struct Recipe {
  const char* name;
  const char* options;
  bool takes_modes;
};

#define WINDROW_BOOMER                                                                          \
  "-pc_type hypre -pc_hypre_boomeramg_coarsen_type HMIS -pc_hypre_boomeramg_interp_type ext+i " \
  "-pc_hypre_boomeramg_P_max 4 -pc_hypre_boomeramg_no_CF "
#define WINDROW_ONE_SWEEP                                                                  \
  "-pc_hypre_boomeramg_relax_type_down l1-Gauss-Seidel -pc_hypre_boomeramg_relax_type_up " \
  "backward-l1-Gauss-Seidel "

const std::vector<Recipe> recipes{
#ifdef PETSC_HAVE_HYPRE
    {"hypre", WINDROW_BOOMER WINDROW_ONE_SWEEP, false},
    {"hypre, aggressive", WINDROW_BOOMER WINDROW_ONE_SWEEP "-pc_hypre_boomeramg_agg_nl 1", false},
    {"hypre, aggressive, threshold 0.6",
     WINDROW_BOOMER WINDROW_ONE_SWEEP
     "-pc_hypre_boomeramg_agg_nl 1 -pc_hypre_boomeramg_strong_threshold 0.6",
     false},
#endif
    {"GAMG", "-pc_type gamg", true},
    {"GAMG, one step of Jacobi",
     "-pc_type gamg -mg_levels_ksp_max_it 1 -mg_levels_pc_type jacobi -pc_gamg_esteig_ksp_type cg",
     true},
};

void check(PetscErrorCode code) { PetscCallAbort(PETSC_COMM_WORLD, code); }

Mat own_rows_of(const AmgSystem& system) {
  auto order = static_cast<PetscInt>(system.rows());
  const auto block_size = static_cast<PetscInt>(system.block_size);
  PetscInt rows = PETSC_DECIDE;
  PetscInt end = 0;
  check(PetscSplitOwnershipBlock(PETSC_COMM_WORLD, block_size, &rows, &order));
  MPI_Scan(&rows, &end, 1, MPIU_INT, MPI_SUM, PETSC_COMM_WORLD);
  Mat A = nullptr;
  check(MatCreate(PETSC_COMM_WORLD, &A));
  check(MatSetSizes(A, rows, rows, order, order));
  check(MatSetBlockSize(A, block_size));
  check(MatSetType(A, MATAIJ));
  const std::int32_t first = system.offsets[end - rows];
  std::vector<PetscInt> offsets(&system.offsets[end - rows], &system.offsets[end] + 1);
  for (PetscInt& offset : offsets) offset -= first;
  const std::vector<PetscInt> columns(system.columns.begin() + first,
                                      system.columns.begin() + system.offsets[end]);
  const std::vector<PetscScalar> values(system.values.begin() + first,
                                        system.values.begin() + system.offsets[end]);
  check(MatSeqAIJSetPreallocationCSR(A, offsets.data(), columns.data(), values.data()));
  check(MatMPIAIJSetPreallocationCSR(A, offsets.data(), columns.data(), values.data()));
  check(MatSetOption(A, MAT_SPD, PETSC_TRUE));
  return A;
}

Vec own_part_of(Mat A, const double* whole) {
  Vec v = nullptr;
  PetscInt first = 0;
  PetscInt end = 0;
  PetscScalar* own = nullptr;
  check(MatCreateVecs(A, &v, nullptr));
  check(VecGetOwnershipRange(v, &first, &end));
  check(VecGetArray(v, &own));
  std::copy(whole + first, whole + end, own);
  check(VecRestoreArray(v, &own));
  return v;
}

/// PETSc wants them orthonormal.
MatNullSpace modes_of(Mat A, const AmgSystem& system) {
  std::vector<Vec> modes;
  for (std::size_t first = 0; first < system.modes.size(); first += system.rows()) {
    Vec mode = own_part_of(A, &system.modes[first]);
    for (Vec earlier : modes) {
      PetscScalar along = 0;
      check(VecDot(mode, earlier, &along));
      check(VecAXPY(mode, -along, earlier));
    }
    check(VecNormalize(mode, nullptr));
    modes.push_back(mode);
  }
  MatNullSpace space = nullptr;
  if (!modes.empty())
    check(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, static_cast<PetscInt>(modes.size()),
                             modes.data(), &space));
  for (Vec& mode : modes) check(VecDestroy(&mode));
  return space;
}

double microseconds_now() {
  MPI_Barrier(PETSC_COMM_WORLD);
  return 1e6 * MPI_Wtime();
}

void race(const Recipe& recipe, Mat A, Vec b) {
  Vec x = nullptr;
  Vec r = nullptr;
  KSP solver = nullptr;
  check(MatCreateVecs(A, &x, &r));
  check(PetscOptionsClear(nullptr));
  check(PetscOptionsInsertString(
      nullptr, "-ksp_type cg -ksp_rtol 1e-8 -ksp_norm_type unpreconditioned -ksp_max_it 500"));
  check(PetscOptionsInsertString(nullptr, recipe.options));
  check(KSPCreate(PETSC_COMM_WORLD, &solver));
  check(KSPSetOperators(solver, A, A));
  check(KSPSetFromOptions(solver));
  const double start = microseconds_now();
  check(KSPSetUp(solver));
  const double middle = microseconds_now();
  check(KSPSolve(solver, b, x));
  const double end = microseconds_now();

  PetscInt iterations = 0;
  PetscReal of_r = 0;
  PetscReal of_b = 0;
  check(KSPGetIterationNumber(solver, &iterations));
  check(MatResidual(A, b, x, r));
  check(VecNorm(r, NORM_2, &of_r));
  check(VecNorm(b, NORM_2, &of_b));
  check(PetscPrintf(
      PETSC_COMM_WORLD,
      R"({"peer": "%s", "setup_us": %.0f, "solve_us": %.0f, "iterations": %d, "residual": %.3e})"
      "\n",
      recipe.name, middle - start, end - middle, static_cast<int>(iterations),
      static_cast<double>(of_r / of_b)));
  check(KSPDestroy(&solver));
  check(VecDestroy(&x));
  check(VecDestroy(&r));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("it takes the name of one file");
  check(PetscInitializeNoArguments());
  const AmgSystem system = AmgSystem::load(argv[1]);
  Mat A = own_rows_of(system);
  Vec b = own_part_of(A, system.b.data());
  MatNullSpace modes = modes_of(A, system);
  for (const Recipe& recipe : recipes) {
    check(MatSetNearNullSpace(A, recipe.takes_modes ? modes : nullptr));
    race(recipe, A, b);
  }
  check(MatNullSpaceDestroy(&modes));
  check(VecDestroy(&b));
  check(MatDestroy(&A));
  return PetscFinalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "windrow-petsc-amg-peer: %s\n", error.what());
  return 2;
}

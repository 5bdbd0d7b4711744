// Writes that leave a matrix's state as it was. Each follows products, and is followed by more.

#include <petscksp.h>

#include <functional>
#include <string>
#include <vector>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace client {
namespace {

constexpr Grid written_grid{.side = 6};

#if PETSC_VERSION_LT(3, 24, 0)
using ShellOperation = void (*)();
#else
using ShellOperation = PetscErrorCodeFn*;
#endif

/// Ten steps of GMRES, with inner solves by the same matrix.
Numbers partial_solve(Mat A) {
  Object<KSP> ksp;
  PC pc = nullptr;
  KSP inner = nullptr;
  must(KSPCreate(PETSC_COMM_WORLD, ksp.address()));
  must(KSPSetOperators(ksp, A, A));
  must(KSPSetType(ksp, KSPFGMRES));
  must(KSPSetTolerances(ksp, 0, 0, 1e5, 10));
  must(KSPGetPC(ksp, &pc));
  must(PCSetType(pc, PCKSP));
  must(PCKSPGetKSP(pc, &inner));
  must(KSPSetTolerances(inner, 0, 0, 1e5, 1));
  const Object<Vec> x = right_vector(A, 0);
  must(KSPSolve(ksp, left_vector(A, 1), x));
  Numbers numbers;
  summarise(x, numbers);
  return numbers;
}

void record_write(const std::string& name, Mat A, const std::function<void()>& write) {
  record(name + ": before", [&] { return all_products(A); });
  write();
  record(name + ": products", [&] { return all_products(A); });
}

/// The first write has only a solve to notice it, and the second only products.
void record_writes(const std::string& name, Mat A, PetscScalar& value) {
  partial_solve(A);
  value += 1;
  record(name + ": solve", [&] { return partial_solve(A); });
  record_write(name, A, [&] { value += 1; });
}

Mat diagonal_block(Mat A) {
  Mat block = nullptr;
  must(MatGetDiagonalBlock(A, &block));
  return block;
}

/// Two entries a row: a large one in the row's own column, and one further on.
struct Arrays {
  static constexpr PetscInt rows = 100;
  std::vector<PetscInt> offsets{0};
  std::vector<PetscInt> columns;
  std::vector<PetscScalar> values;

  Arrays(PetscInt first_column, PetscScalar large) {
    for (PetscInt row = 0; row < rows; ++row) {
      const PetscInt left = row < rows - 1 ? row : 0;
      const PetscInt right = row < rows - 1 ? row + 1 : row;
      columns.insert(columns.end(), {first_column + left, first_column + right});
      for (const PetscInt column : {left, right}) {
        values.push_back(irregular_scalar(row, column) + (column == row ? large : 0));
      }
      offsets.push_back(2 * (row + 1));
    }
  }
};

void write_to_own_arrays(int rank, int ranks) {
  Arrays diagonal(0, 3);
  Arrays beside((rank + 1) % ranks * Arrays::rows, 0);
  Object<Mat> A;
  if (ranks == 1) {
    must(MatCreateSeqAIJWithArrays(PETSC_COMM_WORLD, Arrays::rows, Arrays::rows,
                                   diagonal.offsets.data(), diagonal.columns.data(),
                                   diagonal.values.data(), A.address()));
  } else {
    must(MatCreateMPIAIJWithSplitArrays(
        PETSC_COMM_WORLD, Arrays::rows, Arrays::rows, PETSC_DETERMINE, PETSC_DETERMINE,
        diagonal.offsets.data(), diagonal.columns.data(), diagonal.values.data(),
        beside.offsets.data(), beside.columns.data(), beside.values.data(), A.address()));
  }
  record_writes("own values", A, (ranks == 1 ? diagonal : beside).values[1]);
  record_write("own columns", A, [&] { diagonal.columns[1] = 5; });

  // A matrix-free operator, which rewrites the arrays for each of its products.
  struct Rewriting {
    Mat A;
    PetscScalar& value;

    static PetscErrorCode multiply(Mat shell, Vec x, Vec y) {
      Rewriting* self = nullptr;
      PetscCall(MatShellGetContext(shell, &self));
      self->value += 0.125;
      return MatMult(self->A, x, y);
    }
  } rewriting{A, diagonal.values[1]};
  Object<Mat> shell;
  must(MatCreateShell(PETSC_COMM_WORLD, Arrays::rows, Arrays::rows, PETSC_DETERMINE,
                      PETSC_DETERMINE, &rewriting, shell.address()));
  must(MatShellSetOperation(shell, MATOP_MULT,
                            reinterpret_cast<ShellOperation>(Rewriting::multiply)));
  record("rewritten during a solve", [&] { return partial_solve(shell); });
}

void write_to_borrowed_arrays() {
  PetscScalar* values = nullptr;
  Object<Mat> A = matrix_of(written_grid);
  all_products(A);
  must(MatSeqAIJGetCSRAndMemType(diagonal_block(A), nullptr, nullptr, &values, nullptr));
  record_writes("MatSeqAIJGetCSRAndMemType", A, values[1]);

  const auto borrow = [&](const std::string& name, auto get, auto restore) {
    A = matrix_of(written_grid);
    must(get(diagonal_block(A), &values));
    must(MatScale(A, 2));  // PETSc borrows the array too, and its return must not end our loan.
    record_writes(name, A, values[1]);
    record_write(name + " returned", A, [&] {
      values[1] += 1;
      must(restore(diagonal_block(A), &values));
    });
  };
  borrow("MatSeqAIJGetArray", MatSeqAIJGetArray, MatSeqAIJRestoreArray);
  borrow("MatSeqAIJGetArrayWrite", MatSeqAIJGetArrayWrite, MatSeqAIJRestoreArrayWrite);
}

/// It stands for any path that the plug-in does not know of.
void write_through_a_stale_pointer() {
  const Object<Mat> A = matrix_of(written_grid);
  PetscScalar* borrowed = nullptr;
  must(MatSeqAIJGetArray(diagonal_block(A), &borrowed));
  PetscScalar* const values = borrowed;
  must(MatSeqAIJRestoreArray(diagonal_block(A), &borrowed));

  MatInfo info{};
  must(MatGetInfo(diagonal_block(A), MAT_LOCAL, &info));
  record_write("stale pointer", A, [&] {
    for (int i = static_cast<int>(info.nz_used) / 2; i < info.nz_used; ++i) values[i] *= 2;
  });
  partial_solve(A);
  values[1] += 1;
  record("stale pointer: solve", [&] { return partial_solve(A); });
}

void refill_a_copy_of_the_whole() {
  const Object<Mat> A = matrix_of(written_grid);
  Object<IS> all;
  must(ISCreateStride(PETSC_COMM_SELF, written_grid.order(), 0, 1, all.address()));
  Mat* copies = nullptr;
  must(MatCreateSubMatrices(A, 1, all.address(), all.address(), MAT_INITIAL_MATRIX, &copies));
  record_write("MatCreateSubMatrices", copies[0], [&] {
    must(MatSetValue(A, 0, 1, 1, ADD_VALUES));
    assemble(A);
    must(MatCreateSubMatrices(A, 1, all.address(), all.address(), MAT_REUSE_MATRIX, &copies));
  });
  must(MatDestroySubMatrices(1, &copies));
}

}  // namespace

void write_unseen() {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
  MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
  write_to_own_arrays(rank, ranks);
  write_to_borrowed_arrays();
  write_through_a_stale_pointer();
  refill_a_copy_of_the_whole();
}

}  // namespace client

// Products with matrices of many shapes, and with what PETSc derives from them.

#include <algorithm>
#include <limits>
#include <utility>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace client {
namespace {

/// Its rows have from 0 to `longest_row` entries, anywhere.
Object<Mat> scattered_matrix(PetscInt rows, PetscInt cols, PetscInt longest_row) {
  Object<Mat> A = empty_matrix(rows, cols, longest_row);
  PetscInt first = 0;
  PetscInt end = 0;
  must(MatGetOwnershipRange(A, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    for (PetscInt k = 0; k < (row * 7 + longest_row) % (longest_row + 1); ++k) {
      const auto column =
          static_cast<PetscInt>((irregular(row, k) - 0.5) * static_cast<double>(cols));
      must(MatSetValue(A, row, column, irregular_scalar(k, row), ADD_VALUES));
    }
  }
  assemble(A);
  return A;
}

/// The first row is a huge number, 31 zeros and 32 ones, and x is all ones. Added one by one, the
/// ones are all lost. So the result, less that number, tells how the sum was taken.
Numbers ones_that_survive() {
  constexpr PetscReal huge = 4 / std::numeric_limits<PetscReal>::epsilon();
  const Object<Mat> A = empty_matrix(512, 512, 64);
  for (PetscInt column = 0; column < 64; ++column) {
    must(MatSetValue(A, 0, column, column == 0 ? huge : column < 32 ? 0 : 1, INSERT_VALUES));
  }
  assemble(A);
  const Object<Vec> x = right_vector(A, 0);
  const Object<Vec> y = left_vector(A, 0);
  must(VecSet(x, 1));
  must(MatMult(A, x, y));
  PetscReal first = 0;
  must(VecNorm(y, NORM_INFINITY, &first));
  return {first - huge};
}

/// Rows 0 and 1 are ones in columns {0, 1} and {1}, and row 2 is a stored zero in column 0. The
/// other rows are empty. x is Inf and then ones, and y starts as NaN.
Numbers products_with_infinity() {
  const Object<Mat> A = empty_matrix(16, 16, 2);
  for (const auto& [row, column] : {std::pair{0, 0}, {0, 1}, {1, 1}, {2, 0}}) {
    must(MatSetValue(A, row, column, row < 2 ? 1 : 0, INSERT_VALUES));
  }
  assemble(A);
  const Object<Vec> x = right_vector(A, 0);
  const Object<Vec> y = left_vector(A, 0);
  must(VecSet(x, 1));
  must(VecSetValue(x, 0, std::numeric_limits<PetscReal>::infinity(), INSERT_VALUES));
  must(VecAssemblyBegin(x));
  must(VecAssemblyEnd(x));

  PetscInt size = 0;
  PetscScalar* values = nullptr;
  must(VecGetLocalSize(y, &size));
  must(VecGetArray(y, &values));
  std::fill_n(values, size, std::numeric_limits<PetscReal>::quiet_NaN());
  must(VecRestoreArray(y, &values));
  must(MatMult(A, x, y));

  Numbers numbers;
  must(VecGetArray(y, &values));
  for (int row = 0; row < 4; ++row) numbers.push_back(PetscRealPart(values[row]));
  must(VecRestoreArray(y, &values));
  return numbers;
}

template <class Make>
void record_products(const std::string& name, const Make& make) {
  record(name, [&] {
    Object<Mat> result;
    must(make(result.address()));
    return all_products(result);
  });
}

void multiply_derived_matrices() {
  const Object<Mat> A = matrix_of({.side = 6, .unknowns = 2});
  const Object<Mat> P = scattered_matrix(432, 40, 3);
  const Object<Mat> nodal_P = scattered_matrix(216, 20, 3);
  Object<Mat> dense_P;
  Object<Mat> repeated_P;
  must(MatConvert(P, MATDENSE, MAT_INITIAL_MATRIX, dense_P.address()));
  must(MatCreateMAIJ(nodal_P, 2, repeated_P.address()));

  constexpr MatReuse fresh = MAT_INITIAL_MATRIX;
  record_products("A P", [&](Mat* C) { return MatMatMult(A, P, fresh, 2, C); });
  record_products("Pt A P", [&](Mat* C) { return MatPtAP(A, P, fresh, 2, C); });
  record_products("Pt A P with MAIJ", [&](Mat* C) { return MatPtAP(A, repeated_P, fresh, 2, C); });
  record_products("A times dense", [&](Mat* C) { return MatMatMult(A, dense_P, fresh, 2, C); });
  record_products("dense times P", [&](Mat* C) {
    Object<Mat> dense_A;
    must(MatConvert(A, MATDENSE, fresh, dense_A.address()));
    return MatMatMult(dense_A, P, fresh, 2, C);
  });
}

}  // namespace

void multiply_shapes() {
  record("stencil", [] { return all_products(matrix_of({})); });
  record("symmetric", [] { return all_products(matrix_of({.is_symmetric = true})); });
  record("blocks", [] { return all_products(matrix_of({.side = 8, .unknowns = 3})); });
  record("tall", [] { return all_products(scattered_matrix(900, 70, 9)); });
  record("wide", [] { return all_products(scattered_matrix(70, 3000, 800)); });
  record("one row", [] { return all_products(scattered_matrix(1, 3, 2)); });
  record("no entries", [] { return all_products(scattered_matrix(20, 30, 0)); });
  record("no columns", [] { return all_products(scattered_matrix(20, 0, 0)); });
  record("never multiplied", [] {
    PetscReal norm = 0;
    must(MatNorm(matrix_of({}), NORM_FROBENIUS, &norm));
    return Numbers{norm};
  });
  record("order of a sum", ones_that_survive);
  record("infinity", products_with_infinity);
  multiply_derived_matrices();
}

}  // namespace client

// Changes of type that could leave a wrong result with no error.

#include <string>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace client {
namespace {

constexpr Grid small_grid{.side = 6};

Object<Mat> assembled(MatType type) {
  Object<Mat> A = unallocated_matrix(small_grid, type);
  preallocate(A);
  add_entries(A, small_grid);
  assemble(A);
  return A;
}

/// Like a vector on a GPU, it lends a copy of its elements, and takes back none that was for
/// reading.
Object<Vec> nest_of(Vec v) {
  Object<Vec> nest;
  must(VecCreateNest(PETSC_COMM_WORLD, 1, nullptr, &v, nest.address()));
  return nest;
}

/// The error of A x + y, for the matrix's own vectors and then for nested ones.
void record_sum(const std::string& name, Mat A) {
  record(name, [&] {
    const Object<Vec> x = right_vector(A, 1);
    const Object<Vec> y = left_vector(A, 2);
    const Object<Vec> expected = left_vector(A, 3);
    must(MatMult(A, x, expected));
    must(VecAXPY(expected, 1, y));
    const auto error_of = [&](bool nested) {
      const Object<Vec> z = left_vector(A, 4);
      must(VecScale(z, 2));  // It moves to the GPU, if it has one.
      must(nested ? MatMultAdd(A, x, nest_of(y), nest_of(z)) : MatMultAdd(A, x, y, z));
      must(VecAXPY(z, -1, expected));
      PetscReal error = 0;
      must(VecNorm(z, NORM_INFINITY, &error));
      return error;
    };
    return Numbers{error_of(false) + error_of(true)};
  });
}

}  // namespace

void change_types() {
  const Object<Mat> created = assembled(MATAIJPERM);
  Object<Mat> A;
  must(MatDuplicate(created, MAT_COPY_VALUES, A.address()));
  record_sum("created as perm", created);
  record_sum("perm duplicated", A);

  int ranks = 0;
  MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
  if (ranks > 1) return;
  A = assembled(MATAIJ);
  must(MatConvert(A, MATSEQAIJPERM, MAT_INPLACE_MATRIX, A.address()));
  record_sum("converted to perm", A);
  A = assembled(MATAIJ);
  must(MatSeqAIJSetType(A, MATSEQAIJPERM));
  record_sum("MatSeqAIJSetType to perm", A);
}

}  // namespace client

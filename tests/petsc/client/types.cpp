// Changes of type that could leave a wrong result, or an empty matrix, with no error.

#include <array>
#include <string>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace client {
namespace {

constexpr Grid small_grid{.side = 6};

Object<Mat> unassembled(MatType type, bool has_entries = true) {
  Object<Mat> A;
  must(MatCreate(PETSC_COMM_WORLD, A.address()));
  must(MatSetSizes(A, PETSC_DECIDE, PETSC_DECIDE, 216, 216));
  must(MatSetType(A, type));
  must(MatSeqAIJSetPreallocation(A, 7, nullptr));
  must(MatMPIAIJSetPreallocation(A, 7, nullptr, 7, nullptr));
  if (has_entries) add_entries(A, small_grid);
  return A;
}

Object<Mat> assembled(MatType type) {
  Object<Mat> A = unassembled(type);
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

void record_retyping(const std::string& name, Mat A, MatType type) {
  must(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
  const PetscErrorCode code = MatSetType(A, type);
  must(PetscPopErrorHandler());
  record_text("named then " + name, code == 0 ? "no error" : "an error");
}

void retype_named_matrices() {
  std::array<char, 64> chosen{};
  must(PetscOptionsGetString(nullptr, nullptr, "-mat_seqaij_type", chosen.data(), chosen.size(),
                             nullptr));
  if (chosen[0] == 0) return;
  const MatType named = chosen.data();
  for (const MatType type : {MATAIJ, MATSEQAIJPERM, MATSEQAIJSELL, MATSEQAIJCRL}) {
    record_retyping(type, assembled(named), type);
  }
  record_retyping("aij unassembled", unassembled(named), MATAIJ);
  record_retyping("aij while empty", unassembled(named, false), MATAIJ);
  // Another format empties any matrix, so the program expects that.
  const Object<Mat> A = assembled(named);
  must(MatSetType(A, MATBAIJ));
  record_retyping("baij and aij", A, MATAIJ);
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
  retype_named_matrices();
}

}  // namespace client

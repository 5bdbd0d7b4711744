// Each change is made to a matrix that has been multiplied already, and is followed by products.

#include <array>
#include <functional>
#include <string>

#include "grid.hpp"
#include "scenarios.hpp"
#include "support.hpp"

namespace client {
namespace {

using Step = std::function<void(Object<Mat>&)>;

constexpr Grid first_grid{.side = 12};
constexpr Grid second_grid{.side = 12, .seed = 5};
constexpr PetscInt grid_order = 12 * 12 * 12;
constexpr std::array<PetscInt, 4> some_rows{0, 500, 900, grid_order - 1};

void record_change(const std::string& name, const Step& change, const Step& prepare = {}) {
  Object<Mat> A = matrix_of(first_grid);
  if (prepare) prepare(A);
  all_products(A);
  record(name, [&] {
    change(A);
    return all_products(A);
  });
}

/// One entry a row, `offset` columns to the right of the diagonal, and wrapped around.
Object<Mat> shifted_diagonal(PetscInt offset) {
  Object<Mat> A = empty_matrix(grid_order, grid_order, 1);
  PetscInt first = 0;
  PetscInt end = 0;
  must(MatGetOwnershipRange(A, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    must(MatSetValue(A, row, (row + offset) % grid_order, irregular_scalar(row, 8), INSERT_VALUES));
  }
  assemble(A);
  return A;
}

void load_into(Mat A, Mat source) {
  const char* file = "matrix.petsc";
  {
    Object<PetscViewer> writer;
    must(PetscViewerBinaryOpen(PETSC_COMM_WORLD, file, FILE_MODE_WRITE, writer.address()));
    must(MatView(source, writer));
  }
  Object<PetscViewer> reader;
  must(PetscViewerBinaryOpen(PETSC_COMM_WORLD, file, FILE_MODE_READ, reader.address()));
  must(MatLoad(A, reader));
}

void change_values() {
  const Object<Mat> other = matrix_of(second_grid);
  record_change("nothing", [](Mat) {});
  record_change("MatSetValues", [](Mat A) {
    add_entries(A, second_grid);
    assemble(A);
  });
  record_change("MatZeroEntries", [](Mat A) { must(MatZeroEntries(A)); });
  record_change("MatScale", [](Mat A) { must(MatScale(A, -0.3)); });
  record_change("MatShift", [](Mat A) { must(MatShift(A, 2.5)); });
  record_change("MatAXPY same", [&](Mat A) { must(MatAXPY(A, 2, other, SAME_NONZERO_PATTERN)); });
  record_change("MatAXPY subset",
                [](Mat A) { must(MatAXPY(A, 2, shifted_diagonal(0), SUBSET_NONZERO_PATTERN)); });
  record_change("MatCopy", [&](Mat A) { must(MatCopy(other, A, SAME_NONZERO_PATTERN)); });
  record_change("MatDiagonalScale",
                [](Mat A) { must(MatDiagonalScale(A, left_vector(A, 5), right_vector(A, 6))); });
  record_change("MatDiagonalSet",
                [](Mat A) { must(MatDiagonalSet(A, left_vector(A, 5), INSERT_VALUES)); });
  record_change("MatZeroRowsColumns", [](Mat A) {
    must(MatZeroRowsColumns(A, some_rows.size(), some_rows.data(), 1, nullptr, nullptr));
  });
  record_change("three in a row", [](Mat A) {
    must(MatScale(A, 2));
    must(MatShift(A, 1));
    must(MatScale(A, 3));
  });
  record_change(
      "MatRetrieveValues", [](Mat A) { must(MatRetrieveValues(A)); },
      [](Mat A) {
        must(MatSetOption(A, MAT_NEW_NONZERO_LOCATIONS, PETSC_FALSE));
        must(MatScale(A, 2));
        must(MatStoreValues(A));
        must(MatScale(A, 7));
      });
  record_change("MatSeqAIJGetArray", [](Mat A) {
    Mat block = nullptr;
    PetscScalar* values = nullptr;
    must(MatGetDiagonalBlock(A, &block));
    must(MatSeqAIJGetArray(block, &values));
    values[1] = 100;
    must(MatSeqAIJRestoreArray(block, &values));
  });
  record_change(
      "MatPtAP again",
      [&](Object<Mat>& product) {
        Mat factor = nullptr;
        must(MatProductGetMats(product, &factor, nullptr, nullptr));
        must(MatScale(factor, 3));
        must(MatPtAP(factor, other, MAT_REUSE_MATRIX, 2, product.address()));
      },
      [&](Object<Mat>& A) {
        Object<Mat> product;
        must(MatPtAP(A, other, MAT_INITIAL_MATRIX, 2, product.address()));
        A = std::move(product);
      });
}

void change_by_lists() {
  const EntryList first(grid_order, 1);
  const EntryList second(grid_order, 2);
  const auto set_second = [&](InsertMode mode) {
    return [&, mode](Mat A) { must(MatSetValuesCOO(A, second.values.data(), mode)); };
  };
  const Step make_from_first = [&](Object<Mat>& A) {
    A = unallocated_matrix(first_grid, MATAIJ);
    first.preallocate(A);
    must(MatSetValuesCOO(A, first.values.data(), INSERT_VALUES));
  };
  record_change("MatSetPreallocationCOO", make_from_first);
  record_change("MatSetValuesCOO insert", set_second(INSERT_VALUES), make_from_first);
  record_change("MatSetValuesCOO add", set_second(ADD_VALUES), make_from_first);
}

void change_patterns() {
  record_change("MatSetValues new", [](Mat A) {
    for (const PetscInt row : some_rows) {
      must(MatSetValue(A, row, (row + 777) % grid_order, 50, INSERT_VALUES));
    }
    assemble(A);
  });
  record_change("MatAXPY different",
                [](Mat A) { must(MatAXPY(A, 2, shifted_diagonal(5), DIFFERENT_NONZERO_PATTERN)); });
  record_change("MatZeroRows", [](Mat A) {
    must(MatZeroRows(A, some_rows.size(), some_rows.data(), 1, nullptr, nullptr));
  });
  // These two leave as many entries in every row, in other columns.
  const Step make_lopsided = [](Object<Mat>& A) { A = shifted_diagonal(2); };
  record_change(
      "MatTranspose",
      [](Object<Mat>& A) { must(MatTranspose(A, MAT_INPLACE_MATRIX, A.address())); },
      make_lopsided);
  record_change(
      "MatLoad", [](Mat A) { load_into(A, shifted_diagonal(3)); }, make_lopsided);
}

Step convert_in_place(MatType type) {
  return [type](Object<Mat>& A) { must(MatConvert(A, type, MAT_INPLACE_MATRIX, A.address())); };
}

void copy_and_convert() {
  record_change("MatDuplicate: the copy", [](Object<Mat>& A) {
    Object<Mat> copy;
    must(MatDuplicate(A, MAT_COPY_VALUES, copy.address()));
    must(MatScale(copy, 3));
    A = std::move(copy);
  });
  record_change("MatDuplicate: the original", [](Mat A) {
    Object<Mat> copy;
    must(MatDuplicate(A, MAT_SHARE_NONZERO_PATTERN, copy.address()));
    must(MatShift(copy, 3));
  });
  record_change("MatConvert to aij", convert_in_place(MATAIJ));
  record_change("MatConvert to dense", convert_in_place(MATDENSE));
  record_change("MatConvert to baij", convert_in_place(MATBAIJ));
  record_change("MatConvert to a copy", [](Object<Mat>& A) {
    Object<Mat> copy;
    must(MatConvert(A, MATAIJ, MAT_INITIAL_MATRIX, copy.address()));
    all_products(copy);
    must(MatScale(A, 3));
    must(MatCopy(A, copy, SAME_NONZERO_PATTERN));
    A = std::move(copy);
  });
  record_change("MatConvert to baij and back", [](Object<Mat>& A) {
    convert_in_place(MATBAIJ)(A);
    must(MatScale(A, 3));
    convert_in_place(MATAIJ)(A);
  });
  record_change("MatSetType again", [](Mat A) { must(MatSetType(A, MATAIJ)); });
  record_change("MatCreateSubMatrix", [](Object<Mat>& A) {
    PetscInt first = 0;
    PetscInt end = 0;
    must(MatGetOwnershipRange(A, &first, &end));
    IS every_other = nullptr;
    must(ISCreateStride(PETSC_COMM_WORLD, (end - first) / 2, first, 2, &every_other));
    Object<Mat> part;
    must(MatCreateSubMatrix(A, every_other, every_other, MAT_INITIAL_MATRIX, part.address()));
    must(ISDestroy(&every_other));
    A = std::move(part);
  });
  // For one of these counts, A ends in the state in which the other was last multiplied.
  for (int scalings = 0; scalings < 4; ++scalings) {
    record_change("MatHeaderReplace " + std::to_string(scalings), [&](Mat A) {
      Object<Mat> other = matrix_of(second_grid);
      for (int i = 0; i < scalings; ++i) must(MatScale(other, 2));
      all_products(other);
      must(MatScale(other, 5));
      must(MatHeaderReplace(A, other.address()));
    });
  }
  record_change("MatSetType", [](Mat A) {
    must(MatSetType(A, MATBAIJ));
    must(MatSetType(A, MATAIJ));
    must(MatSeqAIJSetPreallocation(A, 7, nullptr));
    must(MatMPIAIJSetPreallocation(A, 7, nullptr, 7, nullptr));
    add_entries(A, second_grid);
    assemble(A);
  });
}

/// Only on one rank can a program name the class of its sequential matrices.
void convert_between_classes() {
  std::array<char, 64> chosen{};
  must(PetscOptionsGetString(nullptr, nullptr, "-mat_seqaij_type", chosen.data(), chosen.size(),
                             nullptr));
  const MatType type = chosen[0] != 0 ? chosen.data() : MATSEQAIJ;
  record_change("MatConvert to seqaij", convert_in_place(MATSEQAIJ), convert_in_place(type));
  record_change("MatSetType to seqaijperm", [](Mat A) {
    must(MatSetType(A, MATSEQAIJPERM));
    must(MatSeqAIJSetPreallocation(A, 7, nullptr));
    add_entries(A, second_grid);
    assemble(A);
  });
  record_change("MatConvert to seqaijperm", convert_in_place(MATSEQAIJPERM));
  record_change("MatConvert to seqaijperm and back", [&](Object<Mat>& A) {
    convert_in_place(MATSEQAIJPERM)(A);
    must(MatScale(A, 3));
    convert_in_place(MATSEQAIJ)(A);
    convert_in_place(type)(A);
  });
  record_change("MatSeqAIJSetType again", [&](Mat A) { must(MatSeqAIJSetType(A, type)); });
}

}  // namespace

void change_matrices() {
  change_values();
  change_by_lists();
  change_patterns();
  copy_and_convert();
  int ranks = 0;
  MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
  if (ranks == 1) convert_between_classes();
}

}  // namespace client

#include "grid.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace client {
namespace {

std::vector<PetscInt> neighbourhood(PetscInt node, PetscInt side) {
  std::vector<PetscInt> nodes{node};
  for (const PetscInt stride : {PetscInt{1}, side, side * side}) {
    const PetscInt coordinate = node / stride % side;
    if (coordinate > 0) nodes.push_back(node - stride);
    if (coordinate < side - 1) nodes.push_back(node + stride);
  }
  return nodes;
}

PetscScalar coupling(const Grid& grid, PetscInt row, PetscInt column) {
  if (!grid.is_symmetric) return -irregular_scalar(row + grid.seed, column);
  return -irregular(std::min(row, column) + grid.seed, std::max(row, column));
}

}  // namespace

PetscReal irregular(PetscInt i, PetscInt j) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) << 32) + static_cast<std::uint64_t>(j) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 31)) * 0x9e3779b97f4a7c15;
  return static_cast<PetscReal>(0.5 + static_cast<double>(bits >> 11) * 0x1p-53);
}

PetscScalar irregular_scalar(PetscInt i, PetscInt j) {
#ifdef PETSC_USE_COMPLEX
  return {irregular(i, j), irregular(i, j + 1) / 8};
#else
  return irregular(i, j);
#endif
}

Object<Mat> empty_matrix(PetscInt rows, PetscInt cols, PetscInt row_length, PetscInt block_size) {
  Object<Mat> A;
  must(MatCreate(PETSC_COMM_WORLD, A.address()));
  must(MatSetSizes(A, PETSC_DECIDE, PETSC_DECIDE, rows, cols));
  must(MatSetBlockSize(A, block_size));
  must(MatSetFromOptions(A));
  must(MatSeqAIJSetPreallocation(A, row_length, nullptr));
  must(MatMPIAIJSetPreallocation(A, row_length, nullptr, row_length, nullptr));
  must(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  return A;
}

Object<Mat> unallocated_matrix(const Grid& grid, MatType type, const char* prefix) {
  Object<Mat> A;
  must(MatCreate(PETSC_COMM_WORLD, A.address()));
  must(MatSetOptionsPrefix(A, prefix));
  must(MatSetSizes(A, PETSC_DECIDE, PETSC_DECIDE, grid.order(), grid.order()));
  must(MatSetType(A, type));
  return A;
}

void preallocate(Mat A) {
  must(MatSeqAIJSetPreallocation(A, 7, nullptr));
  must(MatMPIAIJSetPreallocation(A, 7, nullptr, 7, nullptr));
}

void add_entries(Mat A, const Grid& grid) {
  PetscInt first = 0;
  PetscInt end = 0;
  must(MatGetOwnershipRange(A, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    PetscReal diagonal = 0.01;
    for (const PetscInt node : neighbourhood(row / grid.unknowns, grid.side)) {
      for (PetscInt unknown = 0; unknown < grid.unknowns; ++unknown) {
        const PetscInt column = node * grid.unknowns + unknown;
        if (column == row) continue;
        const PetscScalar value = coupling(grid, row, column);
        must(MatSetValue(A, row, column, value, ADD_VALUES));
        diagonal += PetscAbsScalar(value);
      }
    }
    must(MatSetValue(A, row, row, diagonal, ADD_VALUES));
  }
}

void assemble(Mat A) {
  must(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
  must(MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY));
}

Object<Mat> matrix_of(const Grid& grid) {
  Object<Mat> A = empty_matrix(grid.order(), grid.order(), 7 * grid.unknowns, grid.unknowns);
  add_entries(A, grid);
  assemble(A);
  return A;
}

EntryList::EntryList(PetscInt order, PetscInt seed) {
  int rank = 0;
  MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
  for (PetscInt k = 0; k < 12 * order; ++k) {
    const auto pick = [&](PetscInt which, PetscInt choices) {
      return static_cast<PetscInt>((irregular(k, 2 * rank + which) - 0.5) * choices);
    };
    rows.push_back(pick(0, order + 1) - 1);
    columns.push_back(k % 50 == 0 ? -1 : (rows.back() + 7 * pick(1, 4)) % order);
    values.push_back(irregular_scalar(k, 100 + seed));
  }
}

void EntryList::preallocate(Mat A) const {
  must(MatSetPreallocationCOO(A, std::ssize(rows), std::vector(rows).data(),
                              std::vector(columns).data()));
}

}  // namespace client

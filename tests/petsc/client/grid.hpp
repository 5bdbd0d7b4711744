#pragma once

#include <petscmat.h>

#include <vector>

#include "support.hpp"

namespace client {

/// In [0.5, 1.5), with no pattern in either argument.
PetscReal irregular(PetscInt i, PetscInt j);
/// The same, with an imaginary part if PETSc has one.
PetscScalar irregular_scalar(PetscInt i, PetscInt j);

/// Seven points on a cube, with a dominant diagonal.
struct Grid {
  PetscInt side = 14;
  PetscInt unknowns = 1;      ///< At each node. With more than one, AIJ finds I-nodes.
  bool is_symmetric = false;  ///< Then it is real, and positive definite.
  PetscInt seed = 0;

  PetscInt order() const { return side * side * side * unknowns; }
};

/// An AIJ matrix with room for `row_length` entries a row, which takes more if they come.
Object<Mat> empty_matrix(PetscInt rows, PetscInt cols, PetscInt row_length,
                         PetscInt block_size = 1);
/// A matrix of the grid's order, whose options take `prefix`.
Object<Mat> unallocated_matrix(const Grid& grid, MatType type, const char* prefix = nullptr);
/// Makes room for a grid with one unknown at each node.
void preallocate(Mat A);
void add_entries(Mat A, const Grid& grid);
void assemble(Mat A);
Object<Mat> matrix_of(const Grid& grid);

/// A list for MatSetValuesCOO, with repeats, other ranks' rows, and indices to ignore.
struct EntryList {
  EntryList(PetscInt order, PetscInt seed);

  /// Gives A this pattern.
  void preallocate(Mat A) const;

  std::vector<PetscInt> rows;
  std::vector<PetscInt> columns;
  std::vector<PetscScalar> values;  ///< Only these depend on the seed.
};

}  // namespace client

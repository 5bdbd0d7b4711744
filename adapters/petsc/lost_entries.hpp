#pragma once

// A seqaij keeps its entries when its type is set to seqaij or a subclass. A matrix with the
// subclass's name does not: MatSetType destroys it, and only then shows what the new type is. So
// the loss cannot be prevented, and is reported by the new type's constructor.

#include <petscmat.h>

namespace windrow::petsc {

/// For the destructor of a matrix that has the subclass's name.
void note_entries_before_destruction(Mat A);

/// Wraps the constructors of SeqAIJ and of PETSc's subclasses.
void report_lost_entries();

}  // namespace windrow::petsc

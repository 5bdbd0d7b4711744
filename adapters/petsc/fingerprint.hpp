#pragma once

// Hashes that tell whether a matrix's arrays have changed. Unlike std::hash, they keep up with
// memory.

#include <petscsys.h>

#include <cstdint>

#include "windrow/sparse_views.hpp"

namespace windrow::petsc {

std::uint64_t hash_of_pattern(const CsrView<PetscScalar>& csr);
std::uint64_t hash_of_values(const CsrView<PetscScalar>& csr);
/// Of the number of values and a few of them, so it takes next to no time.
std::uint64_t hash_of_sample(const CsrView<PetscScalar>& csr);

}  // namespace windrow::petsc

#pragma once

// For an automatic solve, which wants to know what factors will cost before it asks for them.

#include "csr/traits.hpp"
#include "precond/ilu/threshold.hpp"
#include "precond/table.hpp"

namespace windrow::factor {

/// Of factors with a drop tolerance, for a matrix with so many rows and entries.
double most_entries(const PreconditionerOptions& options, std::int64_t rows, std::int64_t entries);

template <class T>
Arrangement arrange_for(const Device& device, const Operator<T>& A, bool keeps_symmetry);

/// As `make_ilu` with a drop tolerance. It uses the arrangement if that is of the kind it needs.
template <class T>
detail::MapHandle<T> make_arranged(const Device& device, const Operator<T>& A,
                                   const PreconditionerOptions& options,
                                   const sparse::Traits& traits, Arrangement arrangement);

}  // namespace windrow::factor

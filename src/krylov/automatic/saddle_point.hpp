#pragma once

#include <cstdint>

#include "core/arithmetic.hpp"
#include "csr/sorted_csr.hpp"
#include "exec/executor.hpp"

namespace windrow::krylov {

/// A definite matrix whose inverse preconditions a Hermitian saddle point [K Bᴴ; B −C], in any
/// numbering. K has the rows whose diagonal has that `sign`, and stays. Each other row keeps only a
/// diagonal, that of C + B diag(K)⁻¹ Bᴴ, which for Stokes flow is as good as the Schur complement.
template <class Executor, class N>
sparse::SortedCsr<N> definite_counterpart(const Executor& exec,
                                          const sparse::CsrRows<InDouble<N>>& A, int sign);

}  // namespace windrow::krylov

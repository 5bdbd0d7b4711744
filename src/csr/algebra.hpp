#pragma once

// Products and transposes of sorted CSR. Each has one step for the pattern and one for the values,
// so that new values repeat only the second.

#include <cstdint>
#include <optional>

#include "csr/sorted_csr.hpp"

namespace windrow::sparse {

/// That of A B, unless it has more than `most_entries`.
template <class Executor>
std::optional<Pattern> product_pattern(const Executor& exec, const Pattern& A, const Pattern& B,
                                       std::int64_t most_entries);

/// C(i, j) adds its terms A(i, k) B(k, j) by ascending k.
template <class Executor, class N>
CsrValues<N> product_values(const Executor& exec, const CsrRows<N>& A, const CsrRows<N>& B,
                            const Pattern& product);

template <class Executor>
Pattern transposed_pattern(const Executor& exec, const Pattern& A);

/// Those of the conjugate transpose.
template <class Executor, class N>
CsrValues<N> adjoint_values(const Executor& exec, const CsrRows<N>& A, const Pattern& transposed);

// These two take single entries to square blocks of `size` rows, which divides the matrix. With a
// size of 1, its rows may be unsorted, and repeats are added in their order.

template <class Executor>
Pattern grouped_pattern(const Executor& exec, const Pattern& A, int size);

template <class Executor, class N>
CsrValues<N> grouped_values(const Executor& exec, const CsrRows<N>& A, const Pattern& grouped,
                            int size);

}  // namespace windrow::sparse

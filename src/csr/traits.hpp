#pragma once

// What the entries of a square matrix say about how to solve with it.

#include <cstdint>

#include "csr/sorted_csr.hpp"

namespace windrow::sparse {

struct Traits {
  bool is_finite = true;
  bool is_hermitian = true;  ///< Up to rounding errors.
  bool has_symmetric_pattern = true;
  // Counts of rows. The first two go by the real part of the diagonal.
  std::int64_t positive = 0;
  std::int64_t negative = 0;
  std::int64_t without_diagonal = 0;  ///< It is zero, but the row is not.
  std::int64_t empty = 0;             ///< All its entries are zero.
  std::int64_t balanced = 0;          ///< Its entries nearly cancel, as those of a derivative do.
  std::int64_t dominant = 0;          ///< Its diagonal has at least half of its magnitude.
  Array<double> largest;              ///< Of each row, by `rough_modulus`.

  /// The sign that A has if it is definite or semidefinite, or 0 if it cannot be either.
  int definite_sign() const {
    if (!is_hermitian || without_diagonal > 0 || (positive > 0 && negative > 0)) return 0;
    return negative > 0 ? -1 : 1;
  }
};

/// `precision` is that of the caller's values.
template <class Executor, class W>
Traits traits_of(const Executor& exec, const CsrRows<W>& A, double precision);

/// If A looks like a stencil with one diagonal value on a grid that is numbered layer by layer: how
/// many layers there are. Otherwise 0. Every row must have its diagonal entry.
template <class Executor, class W>
std::int64_t count_uniform_layers(const Executor& exec, const CsrRows<W>& A);

/// The size of square blocks that are nearly full, or 1.
template <class Executor>
int find_block_size(const Executor& exec, const Pattern& pattern);

/// Almost surely another number for another pattern.
template <class Executor>
std::int64_t fingerprint(const Executor& exec, const Pattern& pattern);

}  // namespace windrow::sparse

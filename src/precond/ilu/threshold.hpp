#pragma once

// Factors that keep the entries above a threshold, wherever they arise. The host computes them.

#include <cstdint>
#include <vector>

#include "core/arithmetic.hpp"
#include "cpu/isa.hpp"
#include "csr/minimum_degree.hpp"
#include "csr/sorted_csr.hpp"

namespace windrow::factor {

/// How A is permuted and scaled before it is factored.
struct Arrangement {
  std::vector<std::int32_t> rows;     ///< A's, in their new order.
  std::vector<std::int32_t> columns;  ///< Likewise.
  /// Of powers of two, by A's own indices. They bring the new diagonal near 1, and the rest below.
  std::vector<int> row_exponents;
  std::vector<int> column_exponents;
  bool keeps_symmetry = false;
  sparse::Pivots pivots = sparse::Pivots::on_diagonal;
  // About what complete factors take.
  double entries = 0;
  double multiplications = 0;
};

/// If it `keeps_symmetry`, rows and columns are treated alike. Otherwise large entries are first
/// brought to the diagonal.
template <class W>
Arrangement arrange(const sparse::CsrRows<const W>& A, bool keeps_symmetry,
                    sparse::Pivots pivots = sparse::Pivots::on_diagonal);

struct ThresholdRule {
  int sign;          ///< As in PivotRule.
  double shift;      ///< Likewise.
  double precision;  ///< Of A's values.
  double drop_tolerance;
  std::int64_t most_entries;
};

/// The factors of precond/ilu/setup.hpp, for A with its rows and columns in another order.
template <class W>
struct HostFactors {
  enum class Outcome { done, too_full, not_definite };

  Outcome outcome = Outcome::done;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> diagonals;
  std::vector<std::int32_t> columns;  ///< Those of U need not ascend.
  std::vector<W> values;
  std::vector<std::int32_t> pivot_columns;  ///< A's, in their final order.
  std::int64_t mended_pivots = 0;
};

template <class W>
HostFactors<W> factor_by_threshold(cpu::Isa isa, const sparse::CsrRows<const W>& A,
                                   const Arrangement& arrangement, const ThresholdRule& rule);

}  // namespace windrow::factor

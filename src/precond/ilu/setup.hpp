#pragma once

// Triangular factors, as a device makes and applies them. precond/ilu/factors.hpp puts the steps
// together.
//
// Every factorisation here has the form D L U. D is diagonal, or block diagonal, and L and U have
// the identity there. One matrix holds all three: L, the inverse of D, and U. As in multigrid, a
// *node* is a row of blocks, and W is double or its complex type.

#include <cstdint>
#include <optional>

#include "core/arithmetic.hpp"
#include "csr/sorted_csr.hpp"

namespace windrow::factor {

using sparse::CsrRows;
using sparse::CsrValues;
using sparse::Pattern;
using sparse::PatternRows;

/// The blocks on one side of the diagonal. Each row counts them from the far end, so that it needs
/// the newest elements of x last.
struct Half {
  PatternRows blocks;
  const std::int64_t* diagonals;  ///< The entry of each node's own block.
  int block_size;
  bool is_upper;

  WINDROW_INLINE int length(std::int64_t node) const {
    return static_cast<int>(is_upper ? blocks.end(node) - diagonals[node] - 1
                                     : diagonals[node] - blocks.begin(node));
  }
  WINDROW_INLINE std::int64_t entry(std::int64_t node, int k) const {
    return is_upper ? blocks.end(node) - 1 - k : blocks.begin(node) + k;
  }
};

/// A node's level is one more than the highest of those that it needs.
struct Levels {
  Array<std::int32_t> of_node;
  std::int64_t count = 0;
};

/// A row's terms go in turn to 2 to this power of sums, whose upper half is then added to the lower
/// until one is left. On a GPU each sum is a lane.
WINDROW_INLINE int lane_bits_for(std::int64_t terms) {
  return int{terms > 4} + int{terms > 8} + int{terms > 16} + int{terms > 32} + int{terms > 64};
}

/// Rows in order of their levels, and within a level by their lanes. A *position* counts in it.
struct Schedule {
  Array<std::int32_t> order;
  /// The first position of each batch, and then the end. A batch is a level on a CPU. On a GPU it
  /// is the rows of one level that a lane group takes at once.
  Array<std::int32_t> firsts;
  Array<std::uint8_t> lane_bits;  ///< Of each batch of a GPU.
  std::int64_t levels = 0;
};

/// What a solve with one half reads. It is all by positions, as is the x that it computes.
template <class N>
struct Triangular {
  Schedule schedule;
  Pattern pattern;
  Array<N> values;
  /// The right-hand side is b[source], or the `block_size` inverses times as many elements from it.
  Array<std::int32_t> sources;
  Array<N> inverses;
  int block_size = 1;
  Array<std::int32_t> targets;  ///< Where the caller gets x, unless it is empty.
};

/// Each solve has its x among the Device's work vectors, and at the end of that its ticket.
inline std::int64_t work_stride(std::int64_t rows) { return (rows / 64 + 2) * 64; }

// In precond/ilu/schedule.hpp.

template <class Executor>
Levels find_levels(const Executor& exec, const Half& half);

/// Makes those of one half serve the other, if the pattern is symmetric.
template <class Executor>
void reverse_levels(const Executor& exec, Levels& levels);

/// For whole nodes, or for each of their rows.
template <class Executor>
Schedule make_schedule(const Executor& exec, const Half& half, const Levels& levels, bool of_nodes);

// In precond/ilu/triangular.hpp.

struct WholeDiagonal {
  std::optional<Pattern> pattern;  ///< With the entries that the diagonal lacked, if it did.
  Array<std::int64_t> entries;
};

template <class Executor>
WholeDiagonal complete_diagonal(const Executor& exec, const Pattern& pattern);

/// The position of each row.
template <class Executor>
Array<std::int32_t> invert_order(const Executor& exec, const Schedule& schedule);

template <class Executor>
Pattern pattern_by_position(const Executor& exec, const Half& half, const Schedule& schedule,
                            const std::int32_t* positions);

/// For each position, `labels[row]`. Without labels, the first row of its block of `size`.
template <class Executor>
Array<std::int32_t> label_positions(const Executor& exec, const Schedule& schedule,
                                    const std::int32_t* labels, int size = 1);

/// Fills the values of `out`, and its inverses if it has any.
template <class Executor, class N>
void store_values(const Executor& exec, const Half& half, const InDouble<N>* factors,
                  Triangular<N>& out);

/// Solves with `first`, and then with `second` unless that is null.
template <class Executor, class N>
void substitute(const Executor& exec, const Triangular<N>& first, const Triangular<N>* second,
                const N* b, N* out);

/// The same for up to eight vectors.
template <class Executor, class N>
void substitute_several(const Executor& exec, const Triangular<N>& first,
                        const Triangular<N>* second, int count, const N* const* b, N* const* out);

/// Divides each row of a triangle by its diagonal, which it inverts. Returns the first row with a
/// zero there, or the number of rows.
template <class Executor, class W>
std::int64_t divide_by_diagonal(const Executor& exec, const Half& half, W* values);

// In precond/ilu/level_zero.hpp.

struct PivotRule {
  /// For Cholesky's factors, the sign that every pivot must have. Otherwise 0.
  int sign;
  /// Cholesky's factors leave out the stored zeros that have no mirror image.
  bool checks_mirrors;
  double shift;           ///< The diagonal first grows by this share.
  double precision;       ///< Of the caller's values.
  const double* largest;  ///< Of each row of A.
};

/// Computes `factors` on the pattern of A, which it overwrites. Returns how many pivots it mended.
template <class Executor, class W>
std::int64_t factor_level_zero(const Executor& exec, const Half& lower, const Schedule& nodes,
                               const PivotRule& rule, W* A, W* factors);

}  // namespace windrow::factor

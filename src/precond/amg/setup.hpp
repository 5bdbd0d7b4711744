#pragma once

// The steps of smoothed aggregation (Vaněk, Mandel and Brezina, 1996), as a device runs them.
// precond/amg/builder.hpp puts them together.
//
// A *node* is a row of blocks, and its *unknowns* are the rows in it. The *modes* are vectors that
// A nearly annihilates. Every level is scaled so that the blocks on its diagonal are the identity.
// That keeps its values in the range of a float, and makes its smoother a polynomial in A alone.
//
// W is double or its complex type. A coarse matrix is what little is left when large terms cancel,
// so it is computed in double precision whatever it is stored in.

#include <cstdint>
#include <optional>

#include "core/arithmetic.hpp"
#include "csr/sorted_csr.hpp"
#include "windrow/preconditioner.hpp"

namespace windrow::multigrid {

using sparse::CsrRows;
using sparse::CsrValues;
using sparse::Pattern;
using sparse::PatternRows;

template <class W>
struct Modes {
  int count = 0;
  Array<W> values;  ///< For each unknown, its element of every mode.
  /// For each node, a bound on what rounding errors have added to the energy of the modes. A pivot
  /// that is no larger belongs to the null space.
  Array<double> noise;
};

/// What the pivots of a factorisation have shown, from the best to the worst.
enum class Pivots { positive, some_dropped, some_negative };

// The finest level, in precond/amg/survey.hpp.

template <class W>
struct Survey {
  int exponent = 0;  ///< Of a power of two in the middle of the diagonal's range.
  Array<W> phases;   ///< What makes each diagonal entry positive. Empty if they all are.
  Array<std::uint8_t> is_alone;  ///< The row has only its diagonal. Empty if none is so.
  std::optional<std::int64_t> zero_diagonal;  ///< The first in a row that is not empty.
  bool has_both_signs = false;
};

/// Also multiplies the rows by their phases, and clears the columns of those that are alone.
template <class Executor, class W>
Survey<W> survey(const Executor& exec, const CsrRows<W>& A);

template <class Executor, class W>
bool is_hermitian(const Executor& exec, const CsrRows<W>& A);

// The modes, in precond/amg/modes.hpp.

/// From `count` vectors, one after the other. Without any, each mode is 1 in one unknown of every
/// node.
template <class Executor, class W>
Modes<W> first_modes(const Executor& exec, const Array<W>& given, int count, std::int64_t rows,
                     const Array<std::uint8_t>& is_alone);

/// The translations, and then the rotations.
template <class Executor, class Real>
Array<Real> rigid_motions(const Executor& exec, const Array<Real>& points, int dimensions);

/// What the mode of a scalar problem is like, if none is given.
struct Guess {
  bool follows_diagonal = false;  ///< It is constant after scaling and not before, as for D A D.
  bool follows_links = false;     ///< Only A's entries show its signs or phases.

  bool operator==(const Guess&) const = default;
};

template <class Executor, class W>
Guess guess_mode(const Executor& exec, const CsrRows<W>& A, const Modes<W>& constant);

template <class Executor, class W>
void adopt_guess(const Executor& exec, const CsrRows<W>& A, Guess guess, Modes<W>& modes);

// Scaling, in precond/amg/scale.hpp.

template <class W>
struct Scaling {
  Array<W> blocks;  ///< An upper triangle S for each node. A zero column drops its unknown.
  Pivots pivots;
};

/// Replaces A by Sᴴ A S / 2^exponent, and the modes with it. The finest level has no noise yet, and
/// gets it from the `precision` of its entries.
template <class Executor, class W>
Scaling<W> scale_level(const Executor& exec, const CsrRows<W>& A, int exponent, double precision,
                       Modes<W>& modes);

/// out = Lᴴ A or A R, in the type of the levels, for one scaling L or R. The other is null.
template <class Executor, class F>
void scale_and_round(const Executor& exec, const InDouble<F>* left, const CsrRows<InDouble<F>>& A,
                     const InDouble<F>* right, F* out);

// Convection, in precond/amg/convection.hpp.

/// For a single mode: A with enough diffusion on each link to match that `share` of its convection.
template <class Executor, class W>
CsrValues<W> add_diffusion(const Executor& exec, const Pattern& pattern, const CsrRows<W>& A,
                           const Modes<W>& modes, double share);

// Coarsening, in precond/amg/strength.hpp and aggregate.hpp.

/// Which neighbours a node's value depends on.
struct Links {
  /// For each entry: 0 if it is weak, and else its strength within its row, and perhaps `mutual`.
  Array<std::uint8_t> of_entry;
  /// The smoother alone deals with the other nodes.
  Array<std::uint8_t> needs_coarse;

  static constexpr std::uint8_t mutual = 0x80;
};

struct Strength {
  /// For a single mode: a link that pushes its nodes apart is weak.
  bool has_signs;
  /// A link is strong if it has this share of the strongest in its row.
  double share;
  /// Stretched quadrilaterals and bricks have links that only cancel ones of the wrong sign. A row
  /// in which one of the latter has the share `repelling` therefore asks for more, and the
  /// stronger that one is, the more.
  double repelling;
  double share_if_repelled;
};

template <class Executor, class W>
Links find_links(const Executor& exec, const CsrRows<W>& A, const Modes<W>& modes,
                 const Strength& rule);

struct Aggregates {
  std::int64_t count = 0;
  Array<std::int32_t> of_node;  ///< Or -1.
  Array<std::int32_t> parents;  ///< If wanted: the node through which each joined, or itself.
};

template <class Executor>
Aggregates aggregate(const Executor& exec, const PatternRows& pattern, const Links& links,
                     bool wants_parents);

/// Whether a node that was left to the smoother now needs a coarse level.
template <class Executor, class W>
bool is_outgrown(const Executor& exec, const CsrRows<W>& A, const Modes<W>& modes,
                 const Strength& rule, const Aggregates& aggregates);

/// Gives a single mode the phases that the links within each aggregate suggest.
template <class Executor, class W>
void follow_links(const Executor& exec, const CsrRows<W>& A, const Aggregates& aggregates,
                  Modes<W>& modes);

// The prolongator P, in precond/amg/prolongator.hpp.

/// A node takes from its own aggregate, and from those that it has `links` to, if there are any.
template <class Executor>
Pattern prolongator_pattern(const Executor& exec, const PatternRows& A,
                            const Array<std::uint8_t>& links, const Aggregates& aggregates);

template <class W>
struct Bases {
  Array<W> blocks;  ///< For each aggregate, an upper triangle that makes its modes orthonormal.
  Modes<W> coarse;
};

/// `restriction` lists each aggregate's nodes, among others.
template <class Executor, class W>
Bases<W> orthonormalise(const Executor& exec, const Pattern& restriction,
                        const Aggregates& aggregates, const Modes<W>& modes, int block_size);

struct Smoothing {
  double weight;
  bool is_hermitian;
  bool follows_links;
};

/// P = (I − weight A) T, where T holds the orthonormal modes of each aggregate.
template <class Executor, class W>
CsrValues<W> prolongator_values(const Executor& exec, const CsrRows<W>& A,
                                const Array<std::uint8_t>& links, const Aggregates& aggregates,
                                const Modes<W>& modes, const Bases<W>& bases, Smoothing smoothing,
                                const Pattern& P);

// The last level, in precond/amg/dense.hpp.

template <class W>
struct DenseInverse {
  Array<W> values;  ///< By rows.
  Pivots pivots;
};

/// If A is singular, it inverts A with a 1 added to the diagonal for each vector of the null space.
template <class Executor, class W>
DenseInverse<W> invert_densely(const Executor& exec, const CsrRows<W>& A, const Modes<W>& modes);

}  // namespace windrow::multigrid

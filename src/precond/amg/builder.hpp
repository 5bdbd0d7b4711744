#pragma once

// Builds the levels from the finest down, or gives new values to those that there are.

#include <limits>
#include <utility>

#include "csr/algebra.hpp"
#include "matrix/state.hpp"
#include "operator/entries.hpp"
#include "precond/amg/hierarchy.hpp"
#include "precond/amg/spectrum.hpp"

namespace windrow::multigrid {

template <class Executor, class F>
class Builder {
  using W = InDouble<F>;

 public:
  /// `precision` is that of the caller's values.
  Builder(const Executor& exec, Hierarchy<F>& hierarchy, double precision)
      : exec_(exec), h_(hierarchy), precision_(precision) {}

  /// If the hierarchy has levels, they must be for this pattern and this block size.
  void build(sparse::SortedCsr<W> given, int block_size) {
    h_.hindrance.clear();
    if (!scale_finest(given, block_size)) return;
    finest_entries_ = A_.size();
    const bool is_hermitian = multigrid::is_hermitian(exec_, A_.view());
    const bool guesses = h_.given_modes.size() == 0 && block_size == 1;
    const Guess guess = guesses ? guess_mode(exec_, A_.view(), modes_) : Guess{};
    if (is_hermitian != h_.is_hermitian || guess != h_.guess) h_.levels.clear();
    h_.is_hermitian = is_hermitian;
    h_.guess = guess;
    adopt_guess(exec_, A_.view(), guess, modes_);

    const Pattern* pattern = block_size == 1 ? &given.pattern : &h_.blocks;
    stabilise(*pattern, 1, h_.scaling);
    for (depth_ = 0; pattern != nullptr; ++depth_) {
      if (depth_ == h_.levels.size()) h_.levels.emplace_back();
      pattern = build_level(h_.levels[depth_], *pattern);
    }
    if (h_.hindrance.empty()) h_.hindrance = finding();
    h_.looks_singular = pivots_ == Pivots::some_dropped;
    h_.exponents = {exec_.device(), h_.levels[0].rows, uninitialized};
    find_exponents(exec_, h_.gate(), h_.exponents.data());
  }

 private:
  static constexpr std::size_t most_levels = 24;

  /// Returns false if there is a zero on the diagonal.
  bool scale_finest(sparse::SortedCsr<W>& given, int block_size) {
    const std::int64_t rows = given.pattern.rows();
    Survey<W> found = survey(exec_, given.values.view());
    h_.singular_row = found.zero_diagonal;
    if (h_.singular_row) {
      h_.hindrance =
          join("row ", *h_.singular_row,
               " has a zero on the diagonal, as in a saddle point, and multigrid cannot smooth it");
      return false;
    }
    if (found.has_both_signs)
      h_.hindrance =
          "the diagonal has entries of both signs, as an indefinite matrix may, which multigrid is "
          "not made for";
    if (block_size == 1) {
      A_ = std::move(given.values);
    } else {
      if (h_.levels.empty()) h_.blocks = sparse::grouped_pattern(exec_, given.pattern, block_size);
      A_ = sparse::grouped_values(exec_, given.values.view(), h_.blocks, block_size);
      given = {};
    }
    const auto count = static_cast<int>(h_.given_modes.size() / rows);
    modes_ =
        first_modes(exec_, h_.given_modes, count > 0 ? count : block_size, rows, found.is_alone);
    h_.exponent = found.exponent;
    h_.phases = std::move(found.phases);
    h_.scaling = scale_next(found.exponent);
    return true;
  }

  Array<W> scale_next(int exponent = 0) {
    Scaling<W> scaling = scale_level(exec_, A_.view(), exponent, precision_, modes_);
    pivots_ = std::max(pivots_, scaling.pivots);
    return std::move(scaling.blocks);
  }

  /// No smoother damps the errors of central differences once convection outweighs diffusion. So
  /// the levels are those of an upwind scheme, and the Krylov method makes up the difference.
  void stabilise(const Pattern& pattern, double share, Array<W>& scaling) {
    if (h_.is_hermitian || !strength_rule().has_signs || is_small(pattern.rows())) return;
    A_ = add_diffusion(exec_, pattern, A_.view(), modes_, share);
    using Wide = std::conditional_t<is_complex<W>, std::complex<double>, double>;
    const auto view = [](Array<W>& array) {
      return Out<Wide>(reinterpret_cast<Wide*>(array.data()), array.size(), array.memory());
    };
    Array<W> again = scale_next();
    multiply_elements(exec_.device(), view(again), view(scaling), view(scaling));
  }

  std::string finding() const {
    if (pivots_ == Pivots::some_negative) {
      return h_.is_hermitian
                 ? "multigrid has found that the matrix is indefinite, which it is not made for"
                 : "multigrid's coarse levels are unstable, as they are if the matrix is "
                   "indefinite or far from symmetric";
    }
    if (has_stalled_)
      return join("multigrid could not coarsen a level of ", h_.levels.back().rows, " rows");
    if (pivots_ == Pivots::some_dropped)
      return "the matrix looks singular, so b must be in its range unless the solver is given its "
             "null space";
    return {};
  }

  /// Returns the pattern of the next level, whose values are then `A_`, or null for the last.
  const Pattern* build_level(Level<F>& level, const Pattern& pattern) {
    level.block_size = A_.view().height;
    level.rows = pattern.rows() * level.block_size;
    level.entries = A_.size();
    if (is_small(level.rows)) {
      DenseInverse<W> inverse = invert_densely(exec_, A_.view(), modes_);
      level.inverse = std::move(inverse.values);
      pivots_ = std::max(pivots_, inverse.pivots);
      return nullptr;
    }
    store_A(level);
    const double radius = spectral_radius(exec_, *level.A, h_.is_hermitian);
    set_smoother(level, radius);
    if (!level.coarsening ||
        is_outgrown(exec_, A_.view(), modes_, strength_rule(), level.coarsening->aggregates)) {
      while (h_.levels.size() > depth_ + 1) h_.levels.pop_back();
      level.P.reset();
      level.R.reset();
      level.coarsening.reset();
      level.coarsening = coarsen(pattern);
    }
    if (!level.coarsening) return nullptr;
    descend(level, *level.coarsening, radius);
    return &level.coarsening->coarse;
  }

  /// Inverting it then costs about as much as a pass over the finest level.
  bool is_small(std::int64_t rows) const {
    return rows <= 32 || (rows <= 256 && rows * rows * rows <= 4 * finest_entries_);
  }

  void set_smoother(Level<F>& level, double radius) const {
    // Chebyshev's polynomial of the fourth kind and degree 2 (Lottes, 2023) has its roots at these
    // shares of the radius. It still damps errors if the estimate is a fifth too low.
    constexpr double roots[] = {0.3455, 0.9045};
    constexpr double safety = 1.05;
    // Convection fills a disc around 1 with eigenvalues, in which only damped Jacobi is safe.
    const double damped = 1.7 / larger(1.1 * radius, 2.0);
    level.first =
        static_cast<RealOf<F>>(h_.is_hermitian ? 1 / (roots[0] * safety * radius) : damped);
    level.second =
        static_cast<RealOf<F>>(h_.is_hermitian ? 1 / (roots[1] * safety * radius) : damped);
  }

  Strength strength_rule() const {
    const bool is_scalar = A_.view().height == 1;
    // Tetrahedra have links of the wrong sign too, though mostly smaller ones. A coarse level blurs
    // those of bricks, and is cheap enough for a stricter rule.
    const bool is_finest = depth_ == 0;
    // Single unknowns with several modes need large aggregates, or the coarse level is no smaller.
    const double share = !is_scalar ? 0.13 : modes_.count == 1 ? 0.2 : 0.02;
    return {is_scalar && modes_.count == 1 && !h_.guess.follows_links, share,
            is_finest ? 0.42 : 0.25, is_finest ? 0.3 : 0.4};
  }

  /// Returns nothing if no node needs a coarse level, or if that would be hardly smaller.
  std::optional<Coarsening> coarsen(const Pattern& pattern) {
    const CsrRows<W>& A = A_.view();
    const auto shrinks_to = [&](const Aggregates& found, double share) {
      return static_cast<double>(found.count * modes_.count) <=
             share * static_cast<double>(A.rows * A.height);
    };
    Coarsening c;
    Strength rule = strength_rule();
    for (int tries = 0;; ++tries, rule.share /= 16) {
      Links links = find_links(exec_, A, modes_, rule);
      c.aggregates = aggregate(exec_, A, links, h_.guess.follows_links);
      c.links = std::move(links.of_entry);
      if (tries == 1 || shrinks_to(c.aggregates, 0.7)) break;
    }
    has_stalled_ = !shrinks_to(c.aggregates, 0.9) || h_.levels.size() == most_levels;
    if (c.aggregates.count == 0 || has_stalled_) return {};

    if (!h_.is_hermitian) {
      c.adjoint = sparse::transposed_pattern(exec_, pattern);
      c.adjoint_links =
          find_links(exec_, sparse::adjoint_values(exec_, A, c.adjoint).view(), modes_, rule)
              .of_entry;
    }
    // In a graph whose nodes are all a few links apart, smoothing would fill the coarse matrix.
    constexpr std::int64_t most_growth = 4;
    if (!find_patterns(c, pattern, most_growth * A.entries)) {
      c.links = {};
      c.adjoint_links = {};
      find_patterns(c, pattern, std::numeric_limits<std::int64_t>::max());
    }
    return c;
  }

  bool find_patterns(Coarsening& c, const Pattern& A, std::int64_t most_entries) const {
    c.P = prolongator_pattern(exec_, A.view(), c.links, c.aggregates);
    if (!h_.is_hermitian)
      c.Q = prolongator_pattern(exec_, c.adjoint.view(), c.adjoint_links, c.aggregates);
    c.R = sparse::transposed_pattern(exec_, h_.is_hermitian ? c.P : c.Q);
    auto AP = sparse::product_pattern(exec_, A, c.P, most_entries);
    auto coarse = AP ? sparse::product_pattern(exec_, c.R, *AP, most_entries / 2) : std::nullopt;
    if (!coarse) return false;
    c.AP = std::move(*AP);
    c.coarse = std::move(*coarse);
    return true;
  }

  /// Computes P, R and the coarse matrix R A P. Each array goes as early as it can.
  void descend(Level<F>& level, const Coarsening& c, double radius) {
    if (h_.guess.follows_links) follow_links(exec_, A_.view(), c.aggregates, modes_);
    Bases<W> bases = orthonormalise(exec_, c.R, c.aggregates, modes_, level.block_size);
    const Smoothing smoothing{(h_.is_hermitian ? 1.5 : 1.25) / radius, h_.is_hermitian,
                              h_.guess.follows_links};
    const CsrValues<W> P =
        prolongator_values(exec_, A_.view(), c.links, c.aggregates, modes_, bases, smoothing, c.P);
    CsrValues<W> Q;
    if (!h_.is_hermitian) {
      Q = prolongator_values(exec_, sparse::adjoint_values(exec_, A_.view(), c.adjoint).view(),
                             c.adjoint_links, c.aggregates, modes_, bases, smoothing, c.Q);
    }
    modes_ = std::move(bases.coarse);

    CsrValues<W> AP = sparse::product_values(exec_, A_.view(), P.view(), c.AP);
    A_ = {};
    const CsrValues<W> R = sparse::adjoint_values(exec_, (h_.is_hermitian ? P : Q).view(), c.R);
    A_ = sparse::product_values(exec_, R.view(), AP.view(), c.coarse);
    AP = {};

    Array<W> scaling = scale_next();
    stabilise(c.coarse, 0.5, scaling);
    Array<F> values(exec_.device(), P.size(), uninitialized);
    scale_and_round(exec_, nullptr, P.view(), scaling.data(), as_numbers(values.data()));
    store(level.P, P.view(), c.P.cols, values, false);
    if (R.size() != P.size()) values = {exec_.device(), R.size(), uninitialized};
    scale_and_round(exec_, scaling.data(), R.view(), nullptr, as_numbers(values.data()));
    store(level.R, R.view(), c.R.cols, values, false);
  }

  void store_A(Level<F>& level) const {
    const CsrRows<W>& A = A_.view();
    Array<F> values(exec_.device(), A_.size(), uninitialized);
    sparse::convert_parts(exec_, values.size(), A.values, false, is_complex<W>,
                          as_numbers(values.data()));
    store(level.A, A, A.rows, values, depth_ == 0);
  }

  /// Only the finest level may have diagonals, or values that are constant or symmetric to the last
  /// bit.
  void store(std::optional<Matrix<F>>& matrix, const CsrRows<W>& A, std::int64_t block_columns,
             const Array<F>& values, bool is_finest) const {
    const Device& device = exec_.device();
    if (matrix) return update_values(device, *matrix, values);
    const sparse::GivenPattern pattern{
        .operation = "amg",
        .format = sparse::GivenPattern::Format::bsr,
        .rows = A.rows * A.height,
        .cols = block_columns * A.width,
        .of_rows = VectorView(A.offsets, A.rows + 1, device.memory()),
        .columns = VectorView(A.columns, A.entries, device.memory()),
        .base = 0,
        .block = {A.height, A.width},
        .is_own = true,
        .is_irregular = !is_finest};
    using State = detail::MatrixState<F>;
    matrix = State::as_matrix(std::make_unique<State>(
        device, pattern, values, MatrixOptions{.values_change_often = !is_finest}));
  }

  const Executor& exec_;
  Hierarchy<F>& h_;
  double precision_;
  std::int64_t finest_entries_ = 0;
  std::size_t depth_ = 0;
  Pivots pivots_ = Pivots::positive;
  bool has_stalled_ = false;
  // Of the level that is being built.
  CsrValues<W> A_;
  Modes<W> modes_;
};

}  // namespace windrow::multigrid

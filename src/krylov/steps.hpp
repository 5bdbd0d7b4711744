#pragma once

// What the steps of all methods are made of. A step is an operation as in vector/work.hpp: one pass
// over its vectors, whose `finish` does the arithmetic on scalars that follows.

#include "core/scalars.hpp"
#include "krylov/progress.hpp"
#include "vector/product_dots.hpp"
#include "vector/reductions.hpp"

namespace windrow::krylov {

using vector::Adds;
using vector::DotAndSquare;
using vector::Items;

/// A tile of a diagonal preconditioner, or of the identity.
template <class Real, class Pack>
struct DiagonalTile {
  Pack inverse;
  Real of_identity;

  template <class N>
  WINDROW_INLINE N operator()(int e, N r) const {
    return fused(inverse[e], r, times_real(of_identity, r));
  }
};

template <class N>
struct StepBase {
  static constexpr int held_bytes = 3 * sizeof(N);

  Progress<RealOf<N>>* progress;
  /// Jacobi's, which steps apply on their way. Null for any other preconditioner.
  const N* inverse_diagonal;

  WINDROW_INLINE bool is_skipped() const { return progress->has_halted(); }
  /// Then vectors that are to start as zero have not been written.
  WINDROW_INLINE bool is_first() const { return progress->iterations == 0; }

  template <class Tile>
  WINDROW_INLINE auto jacobi_on(const Tile& tile) const {
    const bool has_one = inverse_diagonal != nullptr;
    return DiagonalTile<RealOf<N>, decltype(tile.load(inverse_diagonal))>{
        tile.load_if(has_one, inverse_diagonal), has_one ? RealOf<N>{0} : RealOf<N>{1}};
  }

  /// Stores v, and with Jacobi what that makes of it.
  template <class Tile, class Pack>
  WINDROW_INLINE void store_preconditioned(const Tile& tile, Pack& values, N* v, N* Mv) const {
    const bool has_one = inverse_diagonal != nullptr;
    const auto inverse = tile.load_if(has_one, inverse_diagonal);
    tile.store(v, [&](int e) { return values[e]; });
    if (has_one) tile.store(Mv, [&](int e) { return times(inverse[e], values[e]); });
  }
};

/// The two vectors for x of krylov/progress.hpp.
template <class N>
struct TwoIterates {
  N* first;
  std::int64_t stride;

  WINDROW_INLINE N* operator[](int index) const { return first + index * stride; }
};

/// Hands the dots of a product's result y to `Then::take`.
template <class N, class Then>
struct Dots : Then, Adds<DotAndSquare<N>> {
  const N* other;
  const N* y;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto left = tile.load(other);
    const auto right = tile.load(y);
    add(0, [&](int e, DotAndSquare<N> sum) { return sum.with_element(left[e], right[e]); });
  }

  /// Adding +0 hides how many zeros a device has added for tiles that do not exist.
  WINDROW_INLINE void finish(int /*item*/, DotAndSquare<N> total) const {
    this->take(total + DotAndSquare<N>{});
  }
};

}  // namespace windrow::krylov

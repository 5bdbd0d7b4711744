#pragma once

// The operations that write vectors. vector/work.hpp says what they are made of.

#include "core/arithmetic.hpp"
#include "vector/table.hpp"
#include "vector/work.hpp"

namespace windrow::vector {

/// Z[j] = c.
template <class N>
struct Fill {
  Table<N, 1> c;
  ListTable<N*> Z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items items) const {
    const N value = c[0];
    WINDROW_NO_UNROLL
    for (int j = items.begin; j < items.end; ++j) tile.store(Z[j], [&](int) { return value; });
  }
};

/// Z[j] = c[j] X[j].
template <class N>
struct Scale {
  static constexpr int held_bytes = 2 * sizeof(N);

  ListTable<N> c;
  ListTable<const N*> X;
  ListTable<N*> Z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items items) const {
    WINDROW_NO_UNROLL
    for (int j = items.begin; j < items.end; ++j) {
      const N factor = c[j];
      const auto x = tile.load_if(!is_zero(factor), X[j]);
      tile.store(Z[j], [&](int e) { return scale_add(factor, x[e], N{}); });
    }
  }
};

/// Z[j] = a X[j] + b Y[j]. With b = 1 that is one multiply-add.
template <class N>
struct LinearSum {
  static constexpr int held_bytes = 2 * sizeof(N);

  Table<N, 1> a;
  Table<N, 1> b;
  ListTable<const N*> X;
  ListTable<const N*> Y;
  ListTable<N*> Z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items items) const {
    const N of_x = a[0];
    const N of_y = b[0];
    WINDROW_NO_UNROLL
    for (int j = items.begin; j < items.end; ++j) {
      const auto x = tile.load_if(!is_zero(of_x), X[j]);
      const auto y = tile.load_if(!is_zero(of_y), Y[j]);
      tile.store(Z[j], [&](int e) { return scale_add(of_x, x[e], scale_add(of_y, y[e], N{})); });
    }
  }
};

/// Z[j] = the sum of c[k] X[j * terms + k], by multiply-adds in ascending k.
template <class N>
struct Combination {
  static constexpr int held_bytes = 2 * sizeof(N);
  static constexpr bool takes_many = true;

  int terms;
  ListTable<N> c;
  GridTable<const N*> X;
  ListTable<N*> Z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items items) const {
    WINDROW_NO_UNROLL
    for (int j = items.begin; j < items.end; ++j) {
      auto sum = tile.make([](int) { return N{}; });
      WINDROW_NO_UNROLL
      for (int k = 0; k < terms; ++k) {
        const N factor = c[k];
        const auto x = tile.load_if(!is_zero(factor), X[j * terms + k]);
        tile.for_each([&](int e) { sum[e] = scale_add(factor, x[e], sum[e]); });
      }
      tile.store(Z[j], [&](int e) { return sum[e]; });
    }
  }
};

/// Z[item] = c[k] X[j] + Y[item], where item = j * terms + k.
template <class N>
struct ScaleAdd {
  static constexpr int held_bytes = 2 * sizeof(N);
  static constexpr bool takes_many = true;

  int terms;
  bool chained;  ///< Then any item may have changed X[j].
  ListTable<N> c;
  ListTable<const N*> X;
  GridTable<const N*> Y;
  GridTable<N*> Z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items items) const {
    WINDROW_NO_UNROLL
    for (int item = items.begin; item < items.end;) {
      const int j = item / terms;
      const auto x = tile.load(X[j]);
      WINDROW_NO_UNROLL
      for (const int end = chained ? item + 1 : smaller(items.end, (j + 1) * terms); item < end;
           ++item) {
        const N factor = c[item - j * terms];
        const auto y = tile.load(Y[item]);
        tile.store(Z[item],
                   [&](int e) { return is_zero(factor) ? y[e] : scale_add(factor, x[e], y[e]); });
      }
    }
  }
};

/// z[i] = x[i] y[i].
template <class N>
struct ElementProduct {
  static constexpr int held_bytes = 2 * sizeof(N);

  const N* x;
  const N* y;
  N* z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/) const {
    const auto left = tile.load(x);
    const auto right = tile.load(y);
    tile.store(z, [&](int e) { return fused(left[e], right[e], N{}); });
  }
};

}  // namespace windrow::vector

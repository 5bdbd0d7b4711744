// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_PACKED_CPU_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_PACKED_CPU_COLUMNS_INL
#undef WINDROW_PACKED_CPU_COLUMNS_INL
#else
#define WINDROW_PACKED_CPU_COLUMNS_INL
#endif

// Adds what some columns of a triangle, and their mirror images, give to A x.

#include <algorithm>
#include <cstdint>

#include "cpu/streaming.hpp"
#include "views/packed/cpu_lanes-inl.hpp"
#include "views/packed/problems.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::packed::HWY_NAMESPACE {

/// sums += A x, with contiguous vectors.
template <class N, bool upper>
struct Product {
  std::int64_t n;
  const N* values;
  const N* x;
  N* sums;

  /// Where row 0 of a column is, or would be.
  WINDROW_INLINE const N* column(std::int64_t j) const {
    return values + (upper ? triangular(j) : j * n - triangular(j));
  }
};

/// Adjacent columns, which go down their rows together. An entry a in row i and column j adds
/// a x[j] to sums[i] at once, and conj(a) x[i] to a register, which ends in sums[j].
template <class N, bool upper, int columns>
class Panel {
  using L = Lanes<N>;
  using Vector = typename L::Vector;

  // In numbers.
  static constexpr int per_line = cpu::cache_line / sizeof(N);
  static constexpr int long_column = 128 * per_line;
  static constexpr int stream_lead = 6 * per_line;
  static constexpr int panel_lead = 16 * per_line;

 public:
  WINDROW_INLINE Panel(const Product<N, upper>& product, std::int64_t first)
      : x_(product.x), sums_(product.sums), first_(first) {
    const N* values = product.column(first);
#pragma GCC unroll 8
    for (int k = 0; k < columns; ++k) {
      Column& column = columns_[k];
      column.values = values;
      values += upper ? first + k + 1 : product.n - (first + k + 1);
      column.x_re = L::all(real_part(x_[first + k]));
      if constexpr (is_complex<N>) column.x_im = L::all(x_[first + k].im);
      column.times_x = column.times_swapped_x = L::all(0);
    }
  }

  /// The rows are off the diagonal, and fill whole vectors.
  WINDROW_INLINE void add_rows(cpu::Range rows) {
    std::int64_t row = rows.begin;
    // Long columns are streams, and each is prefetched by itself.
    if (rows.end - rows.begin >= long_column) {
      for (; row + per_line <= rows.end; row += per_line) {
#pragma GCC unroll 8
        for (const Column& column : columns_) __builtin_prefetch(column.values + row + stream_lead);
        for (int i = 0; i < per_line; i += L::width) step<false>(row + i, 0);
      }
    }
    // Short ones end before the hardware has found them, so what follows is prefetched in order.
    const N* ahead = columns_[columns - 1].values + rows.end + panel_lead;
    for (; row < rows.end; row += L::width, ahead += columns * L::width) {
      for (int i = 0; i < columns * L::width; i += per_line) __builtin_prefetch(ahead + i);
      step<false>(row, 0);
    }
  }

  /// The square where the panel crosses the diagonal. It comes last, and adds the mirror images.
  WINDROW_INLINE void finish_with_square() {
#pragma GCC unroll 8
    for (int down = 0; down < columns; down += L::width) step<true>(first_ + down, down);
#pragma GCC unroll 8
    for (int k = 0; k < columns; k += L::width) {
      N* sums = sums_ + first_ + k;
      L::store(L::add(L::load(sums), mirrored(k)), sums);
    }
  }

  /// What the mirror images of a vector of columns, from column `first`, have come to.
  WINDROW_INLINE Vector mirrored(int first) const {
    constexpr int parts = is_complex<N> ? 2 : 1;
    Vector products[L::width * parts];
#pragma GCC unroll 8
    for (int k = 0; k < L::width; ++k) {
      const bool exists = first + k < columns;
      products[k * parts] = exists ? columns_[first + k].times_x : L::all(0);
      if constexpr (is_complex<N>) {
        products[k * parts + 1] =
            exists ? L::conjugated(columns_[first + k].times_swapped_x) : L::all(0);
      }
    }
    return L::totals(products);
  }

 private:
  /// Complex products are kept as pairs of real ones, so that no entry needs a shuffle.
  struct Column {
    // An implicit one would not be compiled for NEON, as its vectors' constructors are.
    WINDROW_INLINE Column() {}

    const N* values;
    Vector x_re;
    Vector x_im;
    Vector times_x;
    Vector times_swapped_x;
  };

  /// One vector of rows. In the square, `down` rows below its top, a load also brings in entries of
  /// the panel's other columns. Both factors are zeroed there, since either may be infinite.
  template <bool in_square>
  WINDROW_INLINE void step(std::int64_t row, int down) {
    const Vector x = L::load(x_ + row);
    Vector times_re = L::load(sums_ + row);
    [[maybe_unused]] Vector times_im = L::all(0);
#pragma GCC unroll 8
    for (int k = 0; k < columns; ++k) {
      const int diagonal = k - down;
      if (in_square && (upper ? diagonal < 0 : diagonal >= L::width)) continue;
      const int begin = in_square && !upper ? diagonal + 1 : 0;
      const int end = in_square && upper ? diagonal : L::width;
      Column& column = columns_[k];
      const Vector entries = L::load(column.values + row);

      // The diagonal counts once, among the mirror images.
      const Vector a = L::only(begin, end, diagonal, entries);
      column.times_x = L::multiply_add(a, L::only(begin, end, diagonal, x), column.times_x);
      if constexpr (is_complex<N>) {
        column.times_swapped_x = L::multiply_add(a, L::only(begin, end, diagonal, L::swapped(x)),
                                                 column.times_swapped_x);
      }

      if (begin >= L::width || end <= 0) continue;
      constexpr int none = -1;
      const Vector beside = L::only(begin, end, none, entries);
      times_re = L::multiply_add(beside, L::only(begin, end, none, column.x_re), times_re);
      if constexpr (is_complex<N>) {
        times_im = L::multiply_add(beside, L::only(begin, end, none, column.x_im), times_im);
      }
    }
    if constexpr (is_complex<N>) times_re = L::plus_i_times(times_re, times_im);
    L::store(times_re, sums_ + row);
  }

  const N* x_;
  N* sums_;
  std::int64_t first_;
  Column columns_[columns];
};

/// Four streams fill a core's path to memory. With no fewer columns than a vector has numbers, a
/// panel's rows need no tail.
template <class N>
inline constexpr int panel_width = std::max(4, Lanes<N>::width);

/// One of the longest columns, which are left over when panels are counted from the shortest.
template <class N, bool upper>
void add_spare_column(const Product<N, upper>& product, std::int64_t j) {
  const std::int64_t n = product.n;
  const N* x = product.x;
  N* sums = product.sums;
  const std::int64_t spare = n % panel_width<N>;
  Panel<N, upper, 1> panel(product, j);
  panel.add_rows(upper ? cpu::Range{0, n - spare} : cpu::Range{spare, n});
  N mirrored[Lanes<N>::width];
  Lanes<N>::store(panel.mirrored(0), mirrored);

  const N* column = product.column(j);
  N sum = fused_real(real_part(column[j]), x[j], mirrored[0]);
  for (std::int64_t i = upper ? n - spare : j + 1; i < (upper ? j : spare); ++i) {
    sums[i] = fused(column[i], x[j], sums[i]);
    sum = fused(conjugate_if(true, column[i]), x[i], sum);
  }
  sums[j] = sums[j] + sum;
}

/// Takes the columns of a part, in the order of their storage.
template <class N, bool upper>
void add_columns(const Product<N, upper>& product, cpu::Range columns) {
  constexpr int width = panel_width<N>;
  const std::int64_t spare = (columns.end - columns.begin) % width;
  const std::int64_t first = upper ? columns.begin : columns.begin + spare;
  std::int64_t j = columns.begin;
  for (; j < first; ++j) add_spare_column(product, j);
  for (; j + width <= columns.end; j += width) {
    Panel<N, upper, width> panel(product, j);
    panel.add_rows(upper ? cpu::Range{0, j} : cpu::Range{j + width, product.n});
    panel.finish_with_square();
  }
  for (; j < columns.end; ++j) add_spare_column(product, j);
}

}  // namespace windrow::packed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

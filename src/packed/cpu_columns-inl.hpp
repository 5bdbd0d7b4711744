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
#include "packed/cpu_lanes-inl.hpp"
#include "packed/problems.hpp"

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
    // The hardware follows long columns faster than software can, but short ones end before it has
    // found them. So those fetch what is stored after the panel, in order.
    constexpr std::int64_t longest_prefetched_bytes = 8 << 10;
    constexpr std::int64_t lead_bytes = 1 << 10;
    constexpr std::size_t step_bytes = columns * sizeof(Vector);
    const bool is_short = (rows.end - rows.begin) * std::int64_t{sizeof(N)} <= longest_prefetched_bytes;
    const char* ahead = reinterpret_cast<const char*>(columns_[columns - 1].values + rows.end);
    for (std::int64_t row = rows.begin; row < rows.end; row += L::width) {
      for (std::size_t line = 0; line < step_bytes; line += cpu::cache_line) {
        __builtin_prefetch(ahead + lead_bytes + line);
      }
      ahead += is_short ? step_bytes : 0;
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
        products[k * parts + 1] = exists ? L::conjugated(columns_[first + k].times_swapped_x) : L::all(0);
      }
    }
    return L::totals(products);
  }

 private:
  /// Complex products are kept as pairs of real ones, so that no entry needs a shuffle.
  struct Column {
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
        column.times_swapped_x = L::multiply_add(a, L::only(begin, end, diagonal, L::swapped(x)), column.times_swapped_x);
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
  const auto [n, values, x, sums] = product;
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

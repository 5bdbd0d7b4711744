// Vectors lie along the direction in which a block is stored. Where they do not divide that length,
// the last is moved back to overlap the one before it, so nothing outside a block is read.

#include "views/bsr/cpu_bands.hpp"

#include <array>
#include <utility>

#include "cpu/array_prefetcher.hpp"
#include "cpu/targets.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "views/bsr/cpu_bands.cpp"
#include <hwy/foreach_target.h>
#endif

#include "cpu/lane_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::block::HWY_NAMESPACE {

namespace simd = cpu::HWY_NAMESPACE;

/// For a count that is not compiled in. In a small block, a loop costs as much as what it repeats.
/// Without vector instructions that hardly shows, so the fallback has only such loops.
constexpr int any = 0;

/// The sums of a band that is read by columns: `vectors` of them lie down each of `fixed_cols`.
template <class N, int lanes, int vectors, int fixed_cols>
class ColumnSums {
  /// Even and odd columns have their own sums where too few additions would be under way.
  static constexpr int sets = vectors <= 2 && fixed_cols != 1 ? 2 : 1;

 public:
  static constexpr int fixed_width = fixed_cols;
  static constexpr int most_values = lanes * vectors * fixed_cols;

  WINDROW_INLINE ColumnSums(const Blocks& blocks, const Band<N>& band)
      : height_(blocks.height),
        last_row_(band.rows - lanes),
        cols_(fixed_cols == any ? band.cols : fixed_cols) {}

  WINDROW_INLINE void add(const N* values, const N* x) {
    const N* const end = x + cols_;
    if (cols_ % sets != 0) add_column(sets - 1, values, x);
    while (x != end) {
      for (int set = 0; set < sets; ++set) add_column(set, values, x);
    }
  }

  /// All loads come before any store, so overlapping lanes store the same number.
  WINDROW_INLINE void store(N* out, bool continues) {
#pragma GCC unroll 16
    for (int v = 0; v < vectors; ++v) {
      if constexpr (sets == 2) sums_[0][v].add(sums_[1][v]);
      if (continues) sums_[0][v].add(out + row_of(v));
    }
#pragma GCC unroll 16
    for (int v = 0; v < vectors; ++v) sums_[0][v].store(out + row_of(v));
  }

 private:
  WINDROW_INLINE std::int64_t row_of(int vector) const {
    if (vectors == 1) return 0;
    return vector + 1 < vectors ? vector * lanes : last_row_;
  }

  WINDROW_INLINE void add_column(int set, const N*& values, const N*& x) {
#pragma GCC unroll 16
    for (int v = 0; v < vectors; ++v) sums_[set][v].add_scaled(values + row_of(v), x);
    values += height_;
    ++x;
  }

  std::int64_t height_;
  std::int64_t last_row_;
  std::int64_t cols_;
  simd::LaneSums<N, lanes> sums_[sets][vectors];
};

/// The sums of a band that is read by rows: `vectors` lie along each of its `rows`.
template <class N, int lanes, int vectors, int rows>
class RowSums {
 public:
  static constexpr int fixed_width = vectors == 1 ? lanes : any;
  static constexpr int most_values = lanes * vectors * rows;

  WINDROW_INLINE RowSums(const Blocks& blocks, const Band<N>& /*band*/)
      : width_(vectors == 1 ? lanes : blocks.width), overlap_(-blocks.width & (lanes - 1)) {}

  WINDROW_INLINE void add(const N* values, const N* x) {
    const std::int64_t last_col = width_ - lanes;
    const std::int64_t end = vectors == any ? last_col : lanes;
    for (std::int64_t col = 0; col < end; col += lanes) {
#pragma GCC unroll 16
      for (int i = 0; i < rows; ++i) sums_[i].add_contiguous(values + i * width_ + col, x + col);
    }
    if constexpr (vectors != 1) {
#pragma GCC unroll 16
      for (int i = 0; i < rows; ++i) {
        sums_[i].add_from_lane(overlap_, values + i * width_ + last_col, x + last_col);
      }
    }
  }

  WINDROW_INLINE void store(N* out, bool continues) const {
#pragma GCC unroll 16
    for (int i = 0; i < rows; ++i)
      out[i] = continues ? out[i] + sums_[i].total() : sums_[i].total();
  }

 private:
  std::int64_t width_;
  int overlap_;
  simd::LaneSums<N, lanes> sums_[rows];
};

template <class N, class Sums>
void sum_band(const Blocks& given_blocks, const Band<N>& given_band) {
  // The stores cannot alias local copies, so their fields stay in registers.
  const Blocks blocks = given_blocks;
  const Band<N> band = given_band;
  const std::uint32_t width = Sums::fixed_width == any ? blocks.width : Sums::fixed_width;
  constexpr std::size_t prefetched =
      Sums::most_values == any ? small_block_bytes
                               : smaller(Sums::most_values * sizeof(N), small_block_bytes);
  const bool prefetches = is_small<N>(blocks) && outgrows_caches<N>(blocks);
  const cpu::ArrayPrefetcher prefetcher;
  std::int64_t block = band.first_block;
  const N* values = band.values;
  for (int row = 0; row < band.block_rows; ++row) {
    Sums sums(blocks, band);
    for (const N* end = values + band.lengths[row] * blocks.size(); values != end;
         values += blocks.size()) {
      if (prefetches) prefetcher.follow(values, prefetched);
      if (band.prefetches_x) {
        const std::int64_t later = smaller(block + blocks_ahead_in_x, blocks.count - 1);
        __builtin_prefetch(band.x + std::uint32_t{blocks.columns[later] * width});
      }
      const std::uint32_t column = blocks.columns[block++] * width;
      sums.add(values, band.x + column);
    }
    sums.store(band.sums + std::int64_t{row} * blocks.height, band.continues);
  }
}

template <int count>
using Upto = std::make_integer_sequence<int, count>;

template <class N, int lanes, int vectors, int... cols>
BandLoop<N> low_band_loop(int fixed_cols, std::integer_sequence<int, cols...> /*all*/) {
  constexpr std::array loops{sum_band<N, ColumnSums<N, lanes, vectors, cols>>...};
  return loops[fixed_cols < std::ssize(loops) ? fixed_cols : any];
}

template <class N, int... more>
BandLoop<N> tall_band_loop(int vectors, std::integer_sequence<int, more...> /*all*/) {
  constexpr std::array loops{sum_band<N, ColumnSums<N, widest_vector<N>, 3 + more, any>>...};
  return loops[vectors - 3];
}

/// These two take the widest vectors that fit.
template <class N, int lanes = widest_vector<N>>
BandLoop<N> loop_by_columns(int rows, int fixed_cols) {
  constexpr Upto<1 + (!simd::has_vectors ? 0 : is_complex<N> || lanes == 1 ? 1 : 7)> widths;
  if constexpr (lanes > 1) {
    if (rows < lanes) return loop_by_columns<N, lanes / 2>(rows, fixed_cols);
    if (rows > 2 * lanes) {
      return tall_band_loop<N>(divide_up(rows, lanes), Upto<most_vectors_by_columns - 2>{});
    }
    if (rows > lanes) return low_band_loop<N, lanes, 2>(fixed_cols, widths);
  }
  return low_band_loop<N, lanes, 1>(fixed_cols, widths);
}

template <class N, int lanes, int vectors, int... more>
BandLoop<N> row_loop(int rows, std::integer_sequence<int, more...> /*all*/) {
  constexpr std::array loops{sum_band<N, RowSums<N, lanes, vectors, 1 + more>>...};
  return loops[rows - 1];
}

template <class N, int lanes = widest_vector<N>>
BandLoop<N> loop_by_rows(int rows, int width) {
  constexpr Upto<most_rows_by_rows> heights;
  if constexpr (lanes > 2) {
    if (width < lanes) return loop_by_rows<N, lanes / 2>(rows, width);
  }
  if constexpr (simd::has_vectors) {
    if (width == lanes) return row_loop<N, lanes, 1>(rows, heights);
    if (width <= 2 * lanes) return row_loop<N, lanes, 2>(rows, heights);
  }
  return row_loop < N, simd::has_vectors ? widest_vector<N> : lanes, any > (rows, heights);
}

template <class N>
BandLoop<N> choose_loop(const Blocks& blocks, int rows, bool whole_width) {
  return is_read_by_columns(blocks) ? loop_by_columns<N>(rows, whole_width ? blocks.width : any)
                                    : loop_by_rows<N>(rows, blocks.width);
}

}  // namespace windrow::block::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::block {

template <class N>
BandLoop<N> band_loop([[maybe_unused]] cpu::Isa isa, const Blocks& blocks, int rows,
                      bool whole_width) {
#if WINDROW_HIGHWAY
  // AVX-512 has nothing to add to vectors of 32 bytes, and is not compiled.
  const auto avx2 = HWY_CHOOSE_AVX2(choose_loop<N>);
  const auto choose = cpu::choose(isa, avx2, avx2, HWY_CHOOSE_NEON(choose_loop<N>),
                                  &HWY_STATIC_DISPATCH(choose_loop<N>));
#else
  const auto choose = WINDROW_CHOOSE(isa, choose_loop<N>);
#endif
  return choose(blocks, rows, whole_width);
}

#define WINDROW_INSTANTIATE(T) \
  template BandLoop<Number<T>> band_loop(cpu::Isa, const Blocks&, int, bool);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::block
#endif

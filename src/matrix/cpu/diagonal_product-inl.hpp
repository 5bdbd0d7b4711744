// Multiplies tiles of diagonals. Values and x are both read as whole vectors, and the rows' masks
// say which lanes count.

// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_SPARSE_CPU_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_SPARSE_CPU_TILES_INL
#undef WINDROW_SPARSE_CPU_TILES_INL
#else
#define WINDROW_SPARSE_CPU_TILES_INL
#endif

#include <algorithm>
#include <bit>
#include <cstdint>

#include "cpu/lane_sums-inl.hpp"
#include "cpu/threads.hpp"
#include "matrix/cpu/share.hpp"
#include "matrix/layout/stored_values.hpp"
#include "vector/cpu/accumulators.hpp"
#include "vector/product_dots.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Gives each of the `parts` of a row's number its mask. Returns whether every row has one.
template <int parts, class Narrow, class Mask>
__attribute__((noinline)) bool widen_masks(const Narrow* __restrict masks, Mask* out) {
  Narrow least = 1;
  for (int row = 0; row < tile_rows; ++row) {
    least = smaller(least, masks[row]);
    for (int part = 0; part < parts; ++part)
      out[row * parts + part] = static_cast<Mask>(masks[row]);
  }
  return least != 0;
}

/// For a diagonal that leaves the matrix. The masks drop what stands in for the missing numbers.
template <class N>
__attribute__((noinline)) void copy_clipped(const N* x, std::int64_t cols, std::int64_t first,
                                            int count, N* out) {
  for (int i = 0; i < count; ++i) out[i] = x[std::clamp<std::int64_t>(first + i, 0, cols - 1)];
}

template <class N>
__attribute__((noinline, flatten)) vector::DotAndSquare<N> dots_of_tile(const N* other, const N* y,
                                                                        std::int64_t rows) {
  using Sum = vector::DotAndSquare<N>;
  static_assert(tile_rows == vector::tile_length);
  vector::Accumulators<Sum> running;
  running.clear({});
  vector::for_each_step<vector::reduce_step>(0, rows, {}, [&](const auto& tile, std::int64_t at) {
    running.add(tile, at,
                [&](int e, Sum sum) { return sum.with_element(other[at + e], y[at + e]); });
  });
  return running.total();
}

template <class N, class V>
class DiagonalProduct {
  /// The rows whose sums are in registers while they go through all steps.
  static constexpr int band = 256 / sizeof(N);
  static constexpr int parts = is_complex<N> ? 2 : 1;
  using Sums = cpu::HWY_NAMESPACE::LaneSums<N, band>;
  using Mask = BitsOf<RealOf<N>>;

  static constexpr int step_ahead = 1024 / sizeof(V);  // Along the stream of one step.
  static constexpr int tiles_ahead = 2;

 public:
  DiagonalProduct(const Layout& layout, const StoredValues& values, const N* x, bool conjugate,
                  const RowWriter<N>& writer, const vector::TileDots<N>& dots)
      : diagonals_(layout.diagonals.view()),
        values_(values.view<V>()),
        by_tiles_(values.strips_by_tiles),
        pass_strips_(by_tiles_ ? 4 : 8),
        rows_(layout.rows),
        cols_(layout.cols),
        x_(x),
        conjugate_(conjugate),
        writer_(writer),
        dots_(dots) {}

  void multiply(cpu::Range tiles) const {
    // The stores to y cannot alias a local copy, so its fields stay in registers.
    const DiagonalProduct self = *this;
    for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
      if (values_.tiles[tile].used != 0) self.multiply_tile(tile);
    }
  }

 private:
  WINDROW_INLINE void multiply_tile(std::int64_t tile) const {
    alignas(cpu::cache_line) Mask masks[tile_rows * parts];
    const bool has_all_rows = read_masks(tile, masks);
    const TileValues kinds = values_.tiles[tile];
    prefetch_tile(tile + tiles_ahead);
    // The last step is where x is first read.
    const N* const next_x =
        x_ + (tile + 1) * tile_rows + steps_of(tile)[std::bit_width(kinds.used) - 1].offset;

    const V* in_order = pass_after_first_strip(tile, kinds.with_strips());
    alignas(cpu::cache_line) N sums[tile_rows];
    for (std::uint32_t left = kinds.used; left != 0;) {
      const std::uint32_t pass = next_pass(left, kinds.with_strips());
      for (int first = 0; first < tile_rows; first += band) {
        Sums running;
        if (left != kinds.used) running.add(sums + first);
        add_steps(tile, pass, first, masks + first * parts, in_order, running);
        running.store(sums + first);
        if (pass != left) continue;
        cpu::prefetch_outer(next_x + first, band * sizeof(N));
        store(tile * tile_rows + first, has_all_rows ? nullptr : masks + first * parts,
              sums + first);
      }
      left ^= pass;
    }
    if (dots_.sums == nullptr) return;
    const std::int64_t first_row = tile * tile_rows;
    dots_.sums[tile] = dots_of_tile(dots_.other + first_row, sums,
                                    smaller<std::int64_t>(rows_ - first_row, tile_rows));
  }

  WINDROW_INLINE const TileDiagonal* steps_of(std::int64_t tile) const {
    return values_.steps + diagonals_.index(tile, 0);
  }
  WINDROW_INLINE const std::uint8_t* masks_of(std::int64_t tile) const {
    return diagonals_.masks + tile * tile_rows * diagonals_.mask_bytes;
  }

  WINDROW_INLINE void prefetch_tile(std::int64_t tile) const {
    cpu::prefetch_outer(masks_of(tile), tile_rows * diagonals_.mask_bytes);
    cpu::prefetch_outer(steps_of(tile), diagonals_.width * sizeof(TileDiagonal));
  }

  /// Strips that follow each other tile by tile are prefetched from here, in the order of memory.
  WINDROW_INLINE const V* pass_after_first_strip(std::int64_t tile,
                                                 std::uint32_t with_strips) const {
    if (with_strips == 0) return values_.strips;
    return values_.strips + steps_of(tile)[trailing_zeros(with_strips)].first +
           (pass_strips_ + 1) * tile_rows;
  }

  /// The steps that are `left`, short of the strip that would be one too many.
  WINDROW_INLINE std::uint32_t next_pass(std::uint32_t left, std::uint32_t with_strips) const {
    std::uint32_t later = left & with_strips;
    for (int strip = 0; strip < pass_strips_; ++strip) later &= later - 1;
    return left & ((later & -later) - 1);
  }

  /// With `masks`, only the rows that have one.
  WINDROW_INLINE void store(std::int64_t row, const Mask* masks, const N* sums) const {
    if (masks == nullptr) return writer_.template store_all<band>(row, sums);
    for (int lane = 0; lane < band; ++lane) {
      if (masks[lane * parts] != 0) writer_.store(row + lane, sums[lane]);
    }
  }

  WINDROW_INLINE bool read_masks(std::int64_t tile, Mask* out) const {
    const std::uint8_t* const first = masks_of(tile);
    if (diagonals_.mask_bytes == 1) return widen_masks<parts>(first, out);
    if (diagonals_.mask_bytes == 2)
      return widen_masks<parts>(reinterpret_cast<const std::uint16_t*>(first), out);
    return widen_masks<parts>(reinterpret_cast<const std::uint32_t*>(first), out);
  }

  WINDROW_INLINE void add_steps(std::int64_t tile, std::uint32_t pass, int first, const Mask* masks,
                                const V*& in_order, Sums& sums) const {
    const TileValues kinds = values_.tiles[tile];
    const TileDiagonal* const steps = steps_of(tile);
    for (std::uint32_t left = pass; left != 0; left &= left - 1) {
      const int step = trailing_zeros(left);
      const auto bit = static_cast<Mask>(std::uint64_t{1} << step);
      N clipped[band];
      const N* const x = x_from(tile * tile_rows + first + steps[step].offset, clipped);
      const V* const values = values_.strips + steps[step].first;
      sums.conjugate_values(conjugate_ != has_step(kinds.conjugated, step));
      if (has_step(kinds.uniform, step)) {
        sums.add_where(masks, bit, convert<Widened<V, N>>(*values), x);
      } else {
        cpu::prefetch_outer(by_tiles_ ? in_order : values + first + step_ahead, band * sizeof(V));
        in_order += band;
        sums.add_where(masks, bit, values + first, x);
      }
    }
  }

  /// A band's worth.
  WINDROW_INLINE const N* x_from(std::int64_t column, N* clipped) const {
    if (__builtin_expect(column >= 0 && column + band <= cols_, 1)) return x_ + column;
    copy_clipped(x_, cols_, column, band, clipped);
    return clipped;
  }

  DiagonalsView diagonals_;
  ValuesView<V> values_;
  bool by_tiles_;
  /// Those read side by side. The sums wait in memory between such passes. Zen 4 reads strips that
  /// lie tile by tile fastest in fours, and mirrored ones in eights.
  int pass_strips_;
  std::int64_t rows_;
  std::int64_t cols_;
  const N* x_;
  bool conjugate_;
  RowWriter<N> writer_;
  vector::TileDots<N> dots_;
};

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

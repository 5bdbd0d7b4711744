// Multiplies slices and pieces.

// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_SPARSE_CPU_PARTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_SPARSE_CPU_PARTS_INL
#undef WINDROW_SPARSE_CPU_PARTS_INL
#else
#define WINDROW_SPARSE_CPU_PARTS_INL
#endif

#include <cstdint>
#include <type_traits>

#include "cpu/lanes.hpp"
#include "cpu/threads.hpp"
#include "matrix/cpu/columns-inl.hpp"
#include "matrix/cpu/share.hpp"
#include "matrix/layout/stored_values.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Hands out the values of a run as numbers of type W. Those stored in any other way are decoded
/// into a buffer, so the loops that multiply are compiled once for all codings and precisions.
template <class W>
class ValueReader {
 public:
  template <class V>
  explicit ValueReader(const ValuesView<V>& values)
      : slots_(values.slots),
        parts_(values.parts),
        dictionary_(values.dictionary),
        is_in_place_(std::is_same_v<V, W> && values.parts == nullptr),
        decode_(&decode<V>) {}

  /// So many steps of `lanes` slots, from `slot` slots into a part.
  WINDROW_INLINE RunValues<W> run(std::int64_t part, std::int64_t first_slot, int slot, int lanes,
                                  int steps) {
    if (is_in_place_) return {reinterpret_cast<const W*>(slots_) + first_slot + slot, lanes};
    return {decode_(*this, part, first_slot, slot, lanes * steps), lanes};
  }

 private:
  template <class V>
  static const W* decode(ValueReader& self, std::int64_t part, std::int64_t first_slot, int slot,
                         int count) {
    const ValuesView<V> values{self.slots_, self.parts_, static_cast<const V*>(self.dictionary_),
                               nullptr,     nullptr,     nullptr};
    const PartValues stored = values.of_part(part, first_slot);
    const std::byte* const first = values.slots + stored.first();
    const auto widen = [](auto value) { return convert<W>(value); };
    if (stored.coding() == Coding::dictionary) {
      return self.fill(reinterpret_cast<const std::uint8_t*>(first) + slot, count,
                       [&](std::uint8_t code) { return widen(values.dictionary[code]); });
    }
    if (stored.coding() == Coding::single || !has_single<V>) {
      return self.fill(reinterpret_cast<const Single<V>*>(first) + slot, count, widen);
    }
    // V is then W, since it is in double precision.
    return reinterpret_cast<const W*>(first) + slot;
  }

  template <class Stored, class Decode>
  WINDROW_INLINE const W* fill(const Stored* stored, int count, const Decode& decode_one) {
    for (int slot = 0; slot < count; slot += height) {
      cpu::prefetch_outer(stored + slot + values_ahead / sizeof(Stored), height * sizeof(Stored));
      W step[height];
      for (int lane = 0; lane < height; ++lane) step[lane] = decode_one(stored[slot + lane]);
      std::memcpy(buffer_ + slot, step, sizeof(step));
    }
    return buffer_;
  }

  const std::byte* slots_;
  const PartValues* parts_;
  const void* dictionary_;
  bool is_in_place_;
  const W* (*decode_)(ValueReader&, std::int64_t, std::int64_t, int, int);
  alignas(cpu::cache_line) W buffer_[run_length * height]{};
};

template <class N, class W>
class PartProduct {
  using RowSums = cpu::Lanes<N, height>;

  static constexpr unsigned all_lanes = (1U << height) - 1;
  static constexpr int cached_numbers = 1 << 21;

 public:
  PartProduct(const Layout& layout, ValueReader<W>& values, const N* x, bool conjugate,
              const RowWriter<N>& writer)
      : layout_(layout.view()),
        scattered_(layout.scattered),
        is_large_(layout.slots + 2 * (layout.rows + layout.cols) > cached_numbers),
        cols_per_slice_(sweeps_x(layout) ? height * static_cast<double>(layout.cols) /
                                               static_cast<double>(layout.rows)
                                         : 0),
        values_(values),
        x_(x),
        conjugate_(conjugate),
        writer_(writer) {}

  void multiply_slices(cpu::Range slices) const {
    scattered_ ? multiply_each<true>(slices) : multiply_each<false>(slices);
  }

  __attribute__((noinline, flatten)) void multiply_pieces(cpu::Range pieces, N* piece_sums) const {
    const std::int64_t first = layout_.slice_count;
    XPrefetcher<N, run_length> prefetcher(layout_, x_, first + pieces.begin, first + pieces.end);
    for (std::int64_t piece = pieces.begin; piece < pieces.end; ++piece) {
      if (is_large_ && piece + 2 < pieces.end) prefetch_x_of(piece + 2);
      piece_sums[piece] = sum_piece(piece, {scattered_ ? &prefetcher : nullptr});
    }
  }

 private:
  WINDROW_INLINE unsigned slots_of(std::int64_t part) const {
    return static_cast<unsigned>(layout_.offsets[part + 1] - layout_.offsets[part]);
  }
  WINDROW_INLINE int width_of(std::int64_t slice) const { return slots_of(slice) / height; }

  WINDROW_INLINE unsigned leaders_of(std::int64_t slice) const {
    return layout_.leaders == nullptr ? all_lanes : layout_.leaders[slice] & all_lanes;
  }
  WINDROW_INLINE bool shares_offsets(std::int64_t slice) const {
    return layout_.leaders != nullptr &&
           (leaders_of(slice) != all_lanes || layout_.parts[slice].stretch > 1);
  }

  static bool sweeps_x(const Layout& layout) {
    return layout.cols < height * layout.rows && layout.sliced_rows == layout.rows &&
           layout.ranked_columns.size() == 0;
  }
  WINDROW_INLINE std::int64_t column_beside(std::int64_t slice) const {
    return static_cast<std::int64_t>(static_cast<double>(slice) * cols_per_slice_);
  }

  /// Most matrices read x near their diagonal, but in no order that the hardware could follow. So x
  /// is swept into the cache well ahead of the rows.
  WINDROW_INLINE void prefetch_after(std::int64_t slice, std::int64_t& swept) const {
    constexpr int rows_ahead = 512;
    constexpr int columns_ahead = 24576;
    for (; swept < column_beside(slice) + columns_ahead; swept += cpu::cache_line / sizeof(N))
      cpu::prefetch_outer(x_.at(0, swept));
    if (layout_.rest == nullptr) writer_.prefetch(slice * height + layout_.window + rows_ahead);
  }

  /// A long row sweeps x too, but its lanes hide that from the hardware.
  WINDROW_INLINE void prefetch_x_of(std::int64_t piece) const {
    constexpr int most_columns = 16 * height * run_length;
    const std::int64_t part = layout_.slice_count + piece;
    const PartOffsets offsets(layout_, part);
    const int last_lane =
        offsets.stretch > 1 ? 0 : static_cast<int>(slots_of(part)) / run_length - 1;
    const std::int64_t first = offsets.at(offsets.first);
    const std::int64_t gaps = offsets.at(offsets.first + last_lane * offsets.bytes) - first;
    const std::int64_t columns = height * run_length + gaps + gaps / (height - 1);
    if (gaps >= 0 && columns <= most_columns)
      cpu::prefetch_outer(x_.at(0, offsets.base + position_of(layout_.pieces[piece]) + first),
                          columns * sizeof(N));
  }

  /// Short rows leave no time for anything else, so this loop has only what they need.
  template <bool scattered>
  __attribute__((noinline, flatten)) void multiply_each(cpu::Range slices) const {
    XPrefetcher<N, 0> of_slices(layout_, x_, slices.begin, slices.end);
    const PrefetcherIfAny<N, 0> prefetcher{scattered ? &of_slices : nullptr};
    std::int64_t swept = column_beside(slices.begin);
    for (std::int64_t slice = slices.begin; slice < slices.end; ++slice) {
      if (is_large_) prefetch_after(slice, swept);
      prefetcher.get_ahead_of(slice);
      const int width = width_of(slice);
      // Short rows in the cache take up to twice as long in the general loop as in the one below.
      if (width > run_length || (width > 0 && shares_offsets(slice))) {
        multiply_wide_or_shared(slice, prefetcher);
        continue;
      }
      RowSums sums{};
      if (width > 0) {
        const OwnColumns<N, 0> columns{x_, PartOffsets(layout_, slice), 0, height, prefetcher};
        sum_runs(slice, columns, 0, width, sums);
      }
      store(slice * height, sums);
    }
  }

  __attribute__((noinline, flatten)) void multiply_wide_or_shared(
      std::int64_t slice, PrefetcherIfAny<N, 0> prefetcher) const {
    store(slice * height, sum_slice(slice, prefetcher));
  }

  WINDROW_INLINE RowSums sum_slice(std::int64_t slice, PrefetcherIfAny<N, 0> prefetcher) const {
    const PartOffsets offsets(layout_, slice);
    if (!shares_offsets(slice))
      return sum_rows(slice, OwnColumns<N, 0>{x_, offsets, 0, height, prefetcher});
    const unsigned leaders = leaders_of(slice);
    if (count_bits(leaders) <= 4) return sum_rows(slice, SharedColumns<N, 4>(x_, offsets, leaders));
    return sum_rows(slice, SharedColumns<N, height>(x_, offsets, leaders));
  }

  template <class Columns>
  WINDROW_INLINE RowSums sum_rows(std::int64_t slice, Columns columns) const {
    const int width = width_of(slice);
    RowSums runs[widest_possible_slice / run_length];
    int count = 0;
    do {
      const int first = count * run_length;
      sum_runs(slice, columns, first, smaller(width - first, run_length), runs[count]);
    } while (++count * run_length < width);
    return add_pairwise(runs, count);
  }

  /// One run in each lane of a slice.
  template <class Columns>
  WINDROW_INLINE void sum_runs(std::int64_t slice, Columns& columns, int first, int steps,
                               RowSums& out) const {
    PartSums<N> sums(conjugate_);
    columns.add_run(sums, values_.run(slice, layout_.offsets[slice], first * height, height, steps),
                    first, steps);
    sums.store(out.lane);
  }

  WINDROW_INLINE N sum_piece(std::int64_t piece, PrefetcherIfAny<N, run_length> prefetcher) const {
    const std::int64_t part = layout_.slice_count + piece;
    prefetcher.get_ahead_of(part);
    const PartOffsets offsets(layout_, part);
    const int runs = slots_of(part) / run_length;
    const std::uint32_t position = position_of(layout_.pieces[piece]);
    // Lanes past the last run read on into the next step's values, and their sums are dropped.
    const RunValues<W> values = values_.run(part, layout_.offsets[part], 0, runs, run_length);
    PartSums<N> sums(conjugate_);
    if (offsets.stretch > 1) {
      ListedColumns<N>(x_, offsets, position, runs).add_run(sums, values, 0, run_length);
    } else {
      OwnColumns<N, run_length>{x_, offsets, position, runs, prefetcher}.add_run(sums, values, 0,
                                                                                 run_length);
    }
    RowSums of_runs;
    sums.store(of_runs.lane);
    return add_pairwise(of_runs.lane, runs);
  }

  WINDROW_INLINE void store(std::int64_t position, const RowSums& sums) const {
    // Lanes without a row come last.
    if (layout_.rest != nullptr || layout_.row_at(position + height - 1) < 0)
      return store_each(position, sums);
    if (layout_.order == nullptr) return writer_.template store_all<height>(position, sums.lane);
    writer_.store_at(position & -layout_.window, layout_.order + position, sums.lane);
  }

  __attribute__((noinline)) void store_each(std::int64_t position, RowSums sums) const {
    for (int lane = 0; lane < height; ++lane) {
      const std::int32_t row = layout_.row_at(position + lane);
      if (row >= 0) writer_.store(row, sums.lane[lane]);
    }
  }

  LayoutView layout_;
  bool scattered_;
  bool is_large_;
  double cols_per_slice_;
  ValueReader<W>& values_;
  Factors<N> x_;
  bool conjugate_;
  RowWriter<N> writer_;
};

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

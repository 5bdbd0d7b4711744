// Neighbouring rows mostly have the same mask. In CSR their values at a step are then evenly
// spaced, and no entry's place need be worked out.

#include "matrix/cpu/diagonal_values.hpp"

#include <algorithm>
#include <cstring>

#include "cpu/streaming.hpp"
#include "cpu/threads.hpp"
#include "matrix/values/diagonal_values.hpp"

namespace windrow::sparse {
namespace {

/// The rows whose values stay in the level 1 cache while they are read step by step.
template <class V>
constexpr int band_rows = 512 / sizeof(V);

/// Rows with one mask.
template <class V>
struct LikeRows {
  std::int64_t count;
  std::uint32_t mask;
  std::int64_t length;
  const V* values;

  const V* at_step(int step) const { return values + position_of_step(mask, step); }
};

template <class V>
struct CsrOfDiagonals {
  DiagonalsView diagonals;
  Indices offsets;
  const V* values;

  /// As many as there are from `row` on, up to `most`.
  WINDROW_INLINE LikeRows<V> like(std::int64_t row, std::int64_t most) const {
    const std::uint32_t mask = diagonals.mask(row);
    const int bytes = diagonals.mask_bytes;
    const std::uint8_t* const masks = diagonals.masks + row * bytes;
    const std::int64_t end = (most - 1) * bytes;
    std::int64_t same = 0;
    while (same + 8 <= end && std::memcmp(masks + same, masks + same + bytes, 8) == 0) same += 8;
    while (same < end && masks[same] == masks[same + bytes]) ++same;
    const std::int64_t count = 1 + (same >> trailing_zeros(bytes));
    if (mask == 0) return {count, 0, 0, values};  // They may lie beyond the matrix.
    return {count, mask, offsets[row + 1] - offsets[row], values + offsets[row]};
  }
};

/// Prefetches a band ahead, in the order of memory, a share for each of some steps.
template <class V>
class BandPrefetcher {
 public:
  BandPrefetcher(const LikeRows<V>& rows, std::uint32_t steps)
      : next_(rows.values + 3 * band_rows<V> * most_diagonals),
        share_(divide_up(rows.count * rows.length, larger(count_bits(steps), 1))) {}

  WINDROW_INLINE void step() {
    cpu::prefetch_outer(next_, share_ * sizeof(V));
    next_ += share_;
  }

 private:
  const V* next_;
  std::int64_t share_;
};

template <class V>
void compare_step(const CsrOfDiagonals<V>& csr, std::int64_t row, const LikeRows<V>& rows, int step,
                  Differences& found) {
  const std::int64_t index = csr.diagonals.index(row / tile_rows, step);
  const std::int8_t partner = csr.diagonals.partners[index];
  const V* value = rows.at_step(step);
  for (std::int64_t done = 0; done < rows.count;) {
    const LikeRows<V> others =
        csr.like(row + done + csr.diagonals.offsets[index], rows.count - done);
    if (!has_step(others.mask, partner)) return found.merge({1U << step, 1U << step});
    const V* other = others.at_step(partner);
    Differences here;
    for (std::int64_t i = 0; i < others.count; ++i, value += rows.length, other += others.length) {
      here.compare(step, *value, *other);
    }
    found.merge(here);
    done += others.count;
  }
}

template <class V>
void copy_band(const CsrOfDiagonals<V>& csr, std::int64_t first, std::uint32_t steps,
               V (&out)[most_diagonals][band_rows<V>]) {
  for (std::int64_t done = 0; done < band_rows<V>;) {
    const LikeRows<V> rows = csr.like(first + done, band_rows<V> - done);
    BandPrefetcher<V> prefetcher(rows, steps & rows.mask);
    for_each_step(steps & ~rows.mask,
                  [&](int step) { std::fill_n(out[step] + done, rows.count, V{}); });
    for_each_step(steps & rows.mask, [&](int step) {
      prefetcher.step();
      const V* const from = rows.at_step(step);
      for (std::int64_t i = 0; i < rows.count; ++i) out[step][done + i] = from[i * rows.length];
    });
    done += rows.count;
  }
}

}  // namespace

template <class V>
Array<Differences> compare_csr_with_mirrors(const Device& device, const DiagonalsView& diagonals,
                                            const TileValues* tiles, Indices offsets,
                                            const V* csr) {
  const CsrOfDiagonals<V> all{diagonals, offsets, csr};
  Array<Differences> differences(device, diagonals.tiles, uninitialized);
  cpu::run_team(cpu::threads_for(device, diagonals.rows()), [&](cpu::Worker worker) {
    const cpu::Range share = worker.share(diagonals.tiles);
    for (std::int64_t tile = share.begin; tile < share.end; ++tile) {
      Differences found;
      const auto undecided = [&] { return tiles[tile].mirrored & ~found.either_way(); };
      const std::int64_t end = (tile + 1) * tile_rows;
      for (std::int64_t row = tile * tile_rows; row < end && undecided() != 0;) {
        const LikeRows<V> rows = all.like(row, smaller<std::int64_t>(band_rows<V>, end - row));
        const std::uint32_t steps = undecided() & rows.mask;
        BandPrefetcher<V> prefetcher(rows, steps);
        for_each_step(steps, [&](int step) {
          prefetcher.step();
          compare_step(all, row, rows, step, found);
        });
        row += rows.count;
      }
      differences.data()[tile] = found;
    }
  });
  return differences;
}

template <class V>
void copy_csr_to_diagonals(const Device& device, const DiagonalsView& diagonals, Indices offsets,
                           const V* csr, StoredValues& values) {
  const CsrOfDiagonals<V> all{diagonals, offsets, csr};
  V* const strips = reinterpret_cast<V*>(values.strips.data());
  cpu::run_team(cpu::threads_for(device, diagonals.rows()), [&](cpu::Worker worker) {
    const bool streams = values.strips.size() / worker.count > cpu::cached_bytes &&
                         reinterpret_cast<std::uintptr_t>(strips) % 16 == 0;
    const cpu::Range share = worker.share(diagonals.tiles);
    for (std::int64_t row = share.begin * tile_rows; row < share.end * tile_rows;
         row += band_rows<V>) {
      const std::uint32_t own = values.tiles.data()[row / tile_rows].with_strips();
      if (own == 0) continue;
      const TileDiagonal* const steps = values.steps.data() + diagonals.index(row / tile_rows, 0);
      V band[most_diagonals][band_rows<V>];
      copy_band(all, row, own, band);
      for_each_step(own, [&](int step) {
        V* const out = strips + steps[step].first + row % tile_rows;
        if (streams) return cpu::store_streaming(out, band[step], sizeof(band[step]));
        std::copy_n(band[step], band_rows<V>, out);
      });
    }
    if (streams) cpu::finish_streaming();
  });
}

#define WINDROW_INSTANTIATE(T)                                                            \
  template Array<Differences> compare_csr_with_mirrors(                                   \
      const Device&, const DiagonalsView&, const TileValues*, Indices, const Number<T>*); \
  template void copy_csr_to_diagonals(const Device&, const DiagonalsView&, Indices,       \
                                      const Number<T>*, StoredValues&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse

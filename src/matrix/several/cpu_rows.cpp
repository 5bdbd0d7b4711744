// A thread takes as many rows of the result at a time as fill eight vector registers.

#include <algorithm>
#include <cstring>
#include <span>

#include "core/pairwise.hpp"
#include "cpu/targets.hpp"
#include "matrix/layout/lanes.hpp"
#include "matrix/several/several.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "matrix/several/cpu_rows.cpp"
#include <hwy/foreach_target.h>
#endif

#include "matrix/cpu/parts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Its chunks are `width` columns. The last is moved back, and overlaps the one before it.
template <class N, int width>
class RowProduct {
  using Sums = cpu::HWY_NAMESPACE::LaneSums<N, width>;
  using Results = cpu::Lanes<N, width>;
  static constexpr int together =
      std::clamp<int>(8 * cpu::HWY_NAMESPACE::vector_bytes / (width * sizeof(N)), 1, height);

 public:
  RowProduct(const Layout& layout, const StoredValues& values, const Several<N>& product,
             const SeveralScratch<N>& scratch)
      : finder_(layout),
        diagonals_(layout.diagonals.view()),
        values_(values.view<N>()),
        reader_(values_),
        product_(product),
        epilogue_(product.operands.epilogue.known),
        scratch_(scratch),
        last_chunk_(larger(product.count - width, 0)),
        is_square_(layout.rows == layout.cols && layout.ranked_columns.size() == 0),
        by_tiles_(values.strips_by_tiles),
        streams_(!epilogue_.needs_y() &&
                 layout.rows * product.count * std::int64_t{sizeof(N)} > cpu::cached_bytes &&
                 product.Z.down * sizeof(N) % 32 == 0 &&
                 reinterpret_cast<std::uintptr_t>(product.Z.first) % 16 == 0) {}

  __attribute__((noinline, flatten)) void multiply_part(std::int64_t part) {
    const LayoutView& layout = finder_.layout;
    const bool is_piece = part >= layout.slice_count;
    const auto slots = static_cast<int>(layout.offsets[part + 1] - layout.offsets[part]);
    const int lanes = is_piece ? slots / run_length : height;
    const int steps = epilogue_.needs_sums() ? slots / lanes : 0;
    const PartOffsets offsets(layout, part);
    // With one chunk and an offset for each slot, a table of the rows would serve only once.
    const bool has_table = is_piece || product_.count > width || offsets.stretch > 1 ||
                           offsets.bytes != 2 || std::countr_one(layout.leaders_of(part)) < height;
    if (!is_piece && steps > 0) sweep_x(part);
    if (has_table && steps > 0)
      is_piece ? find_rows_of_piece(part, lanes) : find_rows_of_slice(part, steps);
    cpu::prefetch_outer(offsets.first + offsets_ahead, has_table ? 0 : steps * offsets.stride);
    const auto from_offsets = [&, origin = product_.X.first + offsets.base * product_.X.down,
                               down = product_.X.down](int step, int lane) {
      std::uint16_t offset;
      std::memcpy(&offset, offsets.first + step * offsets.stride + 2 * lane, sizeof(offset));
      return offset == 0 ? scratch_.zeros : origin + (step + offset) * down;
    };
    for (int left = 0; left < product_.count; left += width) {
      const auto from_table = [&, shift = smaller(left, last_chunk_)](int step, int lane) {
        return rows_[step][lane] + shift;
      };
      Results runs[widest_possible_slice / run_length][height];
      int count = 0;
      do {
        const int first = count * run_length;
        const int length = smaller(steps - first, run_length);
        const RunValues<N> run =
            reader_.run(part, layout.offsets[part], first * lanes, lanes, length);
        has_table ? sum_run(run, first, length, from_table, runs[count])
                  : sum_run(run, first, length, from_offsets, runs[count]);
      } while (++count * run_length < steps);
      for (int lane = 0; lane < lanes; ++lane) {
        const Results sum =
            count == 1 ? runs[0][lane] : add_pairwise(&runs[0][lane], count, height);
        if (is_piece) {
          const std::int64_t run =
              (layout.offsets[part] - layout.piece_offsets()[0]) / run_length + lane;
          std::copy_n(sum.lane, width,
                      scratch_.run_sums + run * scratch_.stride + smaller(left, last_chunk_));
        } else if (const std::int32_t row = layout.row_at(part * height + lane); row >= 0) {
          store(row, left, sum);
        }
      }
    }
  }

  __attribute__((noinline, flatten)) void multiply_tile(std::int64_t tile) const {
    const TileValues kinds = values_.tiles[tile];
    if (kinds.used == 0) return;
    Diagonal used[32];
    int count = 0;
    for (std::uint32_t later = epilogue_.needs_sums() ? kinds.used : 0; later != 0;
         later &= later - 1) {
      const int step = trailing_zeros(later);
      const TileDiagonal stored = values_.steps[diagonals_.index(tile, step)];
      used[count++] = {values_.strips + stored.first, stored.offset * product_.X.down, step,
                       has_step(kinds.uniform, step) ? 0 : 1,
                       product_.operands.conjugate != has_step(kinds.conjugated, step)};
    }
    const std::int64_t down = product_.X.down;
    // The next tile's strips follow this one's, or else each strip goes on there.
    const int strips = std::popcount(kinds.used & ~kinds.uniform);
    const N* next_strips = values_.strips;
    for (const Diagonal& diagonal : std::span(used, count)) {
      if (diagonal.apart != 0) next_strips = diagonal.strip + tile_rows;
    }
    for (int top = 0; top < tile_rows; top += together) {
      const std::int64_t first_row = tile * tile_rows + top;
      std::uint32_t masks[together];
      std::uint32_t common = kinds.used;
      for (int i = 0; i < together; ++i) common &= masks[i] = diagonals_.mask(first_row + i);
      const N* const x = product_.X.first + first_row * down;
      if (by_tiles_) cpu::prefetch_outer(next_strips + top * strips, together * strips * sizeof(N));
      for (int i = 0; i < count; ++i) {
        if (!by_tiles_ && top % height == 0) cpu::prefetch_outer(used[i].strip + top + tile_rows);
        // Diagonals that lie close together share their rows of X.
        if (i + 1 == count || used[i + 1].shift - used[i].shift > shared_numbers)
          cpu::prefetch_outer(x + used[i].shift + numbers_ahead, together * row_bytes());
      }
      for (int left = 0; left < product_.count; left += width) {
        Sums sums[together];
        const auto add_all = [&](const auto& is_entry) __attribute__((always_inline)) {
          for (const Diagonal& diagonal : std::span(used, count)) {
            const N* value = diagonal.strip + top * diagonal.apart;
            const N* factors = x + diagonal.shift + smaller(left, last_chunk_);
#pragma GCC unroll 8
            for (int i = 0; i < together; ++i, value += diagonal.apart, factors += down) {
              if (is_entry(i, diagonal.step))
                sums[i].add_multiple(conjugate_if(diagonal.is_conjugated, *value), factors);
            }
          }
        };
        if (common == kinds.used) {
          add_all([](int /*i*/, int /*step*/) { return true; });
        } else {
          add_all([&](int i, int step) { return has_step(masks[i], step); });
        }
        Results chunks[together];
#pragma GCC unroll 8
        for (int i = 0; i < together; ++i) sums[i].store(chunks[i].lane);
        for (int i = 0; i < together; ++i) {
          if (masks[i] != 0) store(first_row + i, left, chunks[i]);
        }
      }
    }
  }

 private:
  static constexpr int numbers_ahead = 2048 / sizeof(N);
  static constexpr int shared_numbers = (128 << 10) / sizeof(N);

  struct Diagonal {
    const N* strip;
    std::int64_t shift;  ///< In X.
    int step;
    int apart;  ///< Its values. A constant has only one.
    bool is_conjugated;
  };

  WINDROW_INLINE std::size_t row_bytes() const { return product_.count * sizeof(N); }

  WINDROW_INLINE const N* row_of_x(std::int64_t origin, std::uint32_t offset) const {
    return offset == 0 ? scratch_.zeros : product_.X.first + (origin + offset) * product_.X.down;
  }

  WINDROW_INLINE void ask_for(const N* row) const {
    cpu::prefetch_outer(row, width * sizeof(N) > cpu::cache_line ? row_bytes() : 1);
  }

  /// As in the single product, X is swept into the cache well ahead of the rows.
  WINDROW_INLINE void sweep_x(std::int64_t slice) const {
    constexpr std::int64_t ahead = 24576;
    const LayoutView& layout = finder_.layout;
    if (is_square_)
      cpu::prefetch_outer(product_.X.first + (slice * layout.height + ahead) * product_.X.down,
                          height * row_bytes());
  }

  /// All rows of X are asked for before the first is needed.
  WINDROW_INLINE void find_rows_of_slice(std::int64_t slice, int steps) {
    const PartOffsets offsets(finder_.layout, slice);
    const auto leaders = static_cast<unsigned>(finder_.layout.leaders_of(slice));
    const std::uint8_t* stretch = offsets.first;
    for (int step = 0; step < steps; step += offsets.stretch, stretch += offsets.stride) {
      cpu::prefetch_outer(stretch + offsets_ahead);
      const std::uint8_t* place = stretch - offsets.bytes;
#pragma GCC unroll 8
      for (int lane = 0; lane < height; ++lane) {
        place += (leaders >> lane & 1) * offsets.bytes;
        ask_for(rows_[step][lane] = row_of_x(offsets.base + step, offsets.at(place)));
      }
      for (int later = step + 1; later < smaller(step + offsets.stretch, steps); ++later) {
        for (int lane = 0; lane < height; ++lane) {
          const N* const before = rows_[later - 1][lane];
          rows_[later][lane] = before == scratch_.zeros ? before : before + product_.X.down;
        }
      }
    }
  }

  WINDROW_INLINE void find_rows_of_piece(std::int64_t part, int lanes) {
    for (int lane = 0; lane < height; ++lane) {
      LaneOffsets walk(finder_.layout, finder_.at(part, smaller(lane, lanes - 1)));
      const PartOffsets offsets(finder_.layout, part);
      for (int step = 0; step < run_length; ++step, walk.advance()) {
        const std::uint32_t offset = offsets.at(finder_.layout.columns + walk.place());
        ask_for(rows_[step][lane] = row_of_x(static_cast<std::int32_t>(walk.origin()), offset));
      }
    }
  }

  template <class RowAt>
  WINDROW_INLINE void sum_run(const RunValues<N>& run, int first, int steps, const RowAt& row_at,
                              Results* out) const {
    for (int top = 0; top < height; top += together) {
      RunValues<N> values = run;
      Sums sums[together];
      for (int step = first; step < first + steps; ++step) {
        const N* const of_step = values.take() + top;
#pragma GCC unroll 8
        for (int i = 0; i < together; ++i)
          sums[i].add_multiple(conjugate_if(product_.operands.conjugate, of_step[i]),
                               row_at(step, top + i));
      }
#pragma GCC unroll 8
      for (int i = 0; i < together; ++i) sums[i].store(out[top + i].lane);
    }
  }

  WINDROW_INLINE void store(std::int64_t row, int left, const Results& sum) const {
    const Dense<N> Z = product_.Z;
    const N* const addend = product_.operands.addend;
    if (Z.across != 1 || left + width > product_.count) {
      for (int column = left; column < smaller(left + width, product_.count); ++column)
        epilogue_.store(Z.place(row, column), sum.lane[column - smaller(left, last_chunk_)],
                        addend);
      return;
    }
    // All loads come before any store, since z may be y; then these become vector instructions.
    const std::int64_t place = row * Z.down + left;
    N results[width];
    for (int i = 0; i < width; ++i) results[i] = epilogue_.result(sum.lane[i]);
    if (epilogue_.needs_y()) {
      for (int i = 0; i < width; ++i)
        results[i] = scale_add(epilogue_.beta, epilogue_.y[place + i], results[i]);
      for (int i = 0; addend != nullptr && i < width; ++i)
        results[i] = results[i] + addend[place + i];
    }
    if (streams_) return cpu::store_streaming(Z.first + place, results, sizeof(results));
    __builtin_prefetch(Z.first + place + tile_rows * Z.down, 1);
    std::copy_n(results, width, Z.first + place);
  }

  LaneFinder finder_;
  DiagonalsView diagonals_;
  ValuesView<N> values_;
  ValueReader<N> reader_;
  Several<N> product_;
  Epilogue<N> epilogue_;
  SeveralScratch<N> scratch_;
  int last_chunk_;
  bool is_square_;
  bool by_tiles_;
  bool streams_;                                  ///< The result goes past the caches.
  const N* rows_[widest_possible_slice][height];  ///< Of X, for each slot of a part.
};

template <class N>
void multiply_share_of_rows(cpu::Worker worker, const Layout& layout, const StoredValues& values,
                            const Several<N>& product, const SeveralScratch<N>& scratch) {
  const Share share(worker, layout, 0, sizeof(N));
  const auto multiply = [&](auto&& rows) {
    for (std::int64_t tile = share.tiles.begin; tile < share.tiles.end; ++tile)
      rows.multiply_tile(tile);
    for (std::int64_t slice = share.slices.begin; slice < share.slices.end; ++slice)
      rows.multiply_part(slice);
    for (std::int64_t piece = share.pieces.begin; piece < share.pieces.end; ++piece)
      rows.multiply_part(layout.slice_count() + piece);
    cpu::finish_streaming();
  };
  constexpr int narrow = chunk_bytes<OnCpu> / sizeof(N);
  if constexpr (cpu::HWY_NAMESPACE::has_vectors) {
    if (product.count >= 4 * narrow)
      return multiply(RowProduct<N, 4 * narrow>(layout, values, product, scratch));
    if (product.count >= 2 * narrow)
      return multiply(RowProduct<N, 2 * narrow>(layout, values, product, scratch));
  }
  multiply(RowProduct<N, narrow>(layout, values, product, scratch));
}

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::sparse {

template <class N>
void multiply_rows(const OnCpu& exec, const Layout& layout, const StoredValues& values,
                   const Several<N>& product, const SeveralScratch<N>& scratch) {
  const Device& device = exec.device();
  const auto kernel = WINDROW_CHOOSE(cpu::isa_of(device), multiply_share_of_rows<N>);
  std::fill_n(scratch.zeros, scratch.stride, N{});
  const std::int64_t slots = layout.slots + layout.diagonals.slots + layout.rows;
  cpu::run_team(cpu::threads_for(device, slots * divide_up(product.count, 4)),
                [&](cpu::Worker worker) { kernel(worker, layout, values, product, scratch); });
}

#define WINDROW_INSTANTIATE(T)                                                  \
  template void multiply_rows(const OnCpu&, const Layout&, const StoredValues&, \
                              const Several<Number<T>>&, const SeveralScratch<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
#endif

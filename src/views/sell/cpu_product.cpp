// Products on the caller's SELL arrays, and on CSR arrays as slices one row high.
//
// Threads share out tiles of equal cost. Tiles do not depend on the thread count, so neither do the
// bits. A slice belongs to the tile where it starts, unless it is larger than one: then each tile
// sums its own part, and a second pass adds the parts in order.

#include <utility>

#include "cpu/targets.hpp"
#include "cpu/threads.hpp"
#include "views/product.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "views/sell/cpu_product.cpp"
#include <hwy/foreach_target.h>
#endif

#include "views/sell/cpu_slice_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

template <class N, int words_each>
class ViewProduct {
 public:
  ViewProduct(const Slices& slices, const N* values, const Operands<N>& operands,
              std::int64_t tile_steps, N* parts)
      : slices_(slices),
        sums_(slices, values, operands.x),
        epilogue_(operands.epilogue.known),
        tile_cost_(tile_steps * slices.height),
        parts_(parts) {}

  template <bool is_csr>
  __attribute__((noinline, flatten)) void multiply_tiles(cpu::Range tiles) const {
    const std::int64_t begin = tiles.begin * tile_cost_;
    std::int64_t slice = slice_at(begin);
    if (slice < slices_.count && cost_before(slice) < begin) {
      if (slices_.offsets[slice + 1] - slices_.offsets[slice] > tile_cost_) sum_parts(slice, tiles);
      ++slice;
    }
    const std::int64_t end = partition_point(std::int64_t{slices_.count}, [&](std::int64_t other) {
      return cost_before(other) < tiles.end * tile_cost_;
    });

    // The stores to y cannot alias local copies, so these stay in registers.
    const SliceSums<N, words_each> sums = sums_;
    const Epilogue<N> epilogue = epilogue_;
    const Indices offsets = slices_.offsets;
    const std::int64_t height = is_csr ? 1 : slices_.height;
    const std::int64_t tile_cost = tile_cost_;
    const auto multiply_each = [&](const auto& offset_at, const auto& store) {
      for (std::int64_t next = offset_at(slice); slice < end; ++slice) {
        const std::int64_t first = std::exchange(next, offset_at(slice + 1));
        if (next - first > tile_cost) [[unlikely]] {
          sum_parts(slice, tiles);
          continue;
        }
        sums.template sum<is_csr>(slice, first, 0, next - first,
                                  [&](int row, N sum) { store(slice * height + row, sum); });
      }
    };
    // A short row takes little longer than the questions that this settles for all rows.
    if (is_csr && !offsets.wide && !epilogue.needs_y()) {
      const auto* const narrow = static_cast<const std::int32_t*>(offsets.data);
      return multiply_each(
          [&](std::int64_t i) { return std::int64_t{narrow[i]} - offsets.base; },
          [&](std::int64_t row, N sum) { epilogue.z[row] = epilogue.result(sum); });
    }
    multiply_each([&](std::int64_t i) { return offsets[i]; },
                  [&](std::int64_t row, N sum) { epilogue.store(row, sum); });
  }

  /// Finishes the large slices that start in these tiles; each also holds its tile's last place.
  void join_parts(cpu::Range tiles) const {
    for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
      const std::int64_t slice = slice_at((tile + 1) * tile_cost_ - 1);
      if (slice == slices_.count) continue;
      const std::int64_t size = slices_.offsets[slice + 1] - slices_.offsets[slice];
      const cpu::Range own = tiles_of(slice);
      if (size <= tile_cost_ || own.begin != tile) continue;
      for (int row = 0; row < slices_.rows_in(slice); ++row) {
        N sum{};
        for (std::int64_t t = own.begin; t < own.end; ++t) sum = sum + part(t, t == own.begin)[row];
        epilogue_.store(slice * slices_.height + row, sum);
      }
    }
  }

 private:
  /// A slice costs its slots, and then a step more for its results.
  std::int64_t cost_before(std::int64_t slice) const {
    return slices_.offsets[slice] + slice * slices_.height;
  }

  std::int64_t slice_at(std::int64_t cost) const {
    return partition_point(std::int64_t{slices_.count},
                           [&](std::int64_t slice) { return cost_before(slice + 1) <= cost; });
  }

  cpu::Range tiles_of(std::int64_t slice) const {
    return {cost_before(slice) / tile_cost_,
            divide_up(cost_before(slice + 1) - slices_.height, tile_cost_)};
  }

  /// A tile has parts of at most two slices: one that enters it, and one that starts in it.
  N* part(std::int64_t tile, bool starts_here) const {
    return parts_ + (2 * tile + (starts_here ? 1 : 0)) * slices_.height;
  }

  __attribute__((noinline)) void sum_parts(std::int64_t slice, cpu::Range tiles) const {
    const cpu::Range own = tiles_of(slice);
    const std::int64_t start = cost_before(slice);
    const std::int64_t size = slices_.offsets[slice + 1] - slices_.offsets[slice];
    for (std::int64_t t = larger(own.begin, tiles.begin); t < smaller(own.end, tiles.end); ++t) {
      sums_.template sum<false>(
          slice, slices_.offsets[slice], larger<std::int64_t>(t * tile_cost_ - start, 0),
          smaller((t + 1) * tile_cost_ - start, size),
          [out = part(t, t == own.begin)](int row, N sum) { out[row] = sum; });
    }
  }

  Slices slices_;
  SliceSums<N, words_each> sums_;
  Epilogue<N> epilogue_;
  std::int64_t tile_cost_;
  N* parts_;
};

template <class N, int words_each>
void multiply_view_share(bool is_csr, bool joins, cpu::Range tiles, const Slices& slices,
                         const N* values, const Operands<N>& operands, std::int64_t tile_steps,
                         N* parts) {
  const ViewProduct<N, words_each> product(slices, values, operands, tile_steps, parts);
  if (joins) {
    product.join_parts(tiles);
  } else if (is_csr) {
    product.template multiply_tiles<true>(tiles);
  } else {
    product.template multiply_tiles<false>(tiles);
  }
}

template <class N>
auto view_kernel(int words_each) {
  return words_each == 1 ? &multiply_view_share<N, 1> : &multiply_view_share<N, 2>;
}

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::sparse {
namespace {

template <class N>
void multiply_in_tiles(const Device& device, bool is_csr, const Slices& slices, const N* values,
                       const Operands<N>& operands) {
  // Enough steps that a tile's parts, and its search, cost a hundredth of its slots.
  const std::int64_t tile_steps = larger<std::int64_t>(256, tile_slots / slices.height);
  const std::int64_t tiles = divide_up(slices.slots / slices.height + slices.count, tile_steps);
  N* const parts = state_of(device).scratch<N>(tiles > 1 ? 2 * tiles * slices.height : 0);
  const auto kernel =
      WINDROW_CHOOSE(cpu::isa_of(device), view_kernel<N>)(slices.columns.words_each);
  const int threads = cpu::threads_for(device, slices.slots + slices.rows);
  for (const bool joins : {false, true}) {
    cpu::run_team(static_cast<int>(smaller<std::int64_t>(threads, tiles)), [&](cpu::Worker worker) {
      kernel(is_csr, joins, worker.share(tiles), slices, values, operands, tile_steps, parts);
    });
  }
}

}  // namespace

template <class N>
void multiply_sell(const OnCpu& exec, const Slices& slices, std::int64_t /*widest_slice*/,
                   const N* values, const Operands<N>& operands) {
  multiply_in_tiles(exec.device(), false, slices, values, operands);
}

template <class N>
void multiply_csr(const OnCpu& exec, const Slices& csr, const N* values,
                  const Operands<N>& operands) {
  multiply_in_tiles(exec.device(), true, csr, values, operands);
}

#define WINDROW_INSTANTIATE(T)                                                             \
  template void multiply_csr(const OnCpu&, const Slices&, const Number<T>*,                \
                             const Operands<Number<T>>&);                                  \
  template void multiply_sell(const OnCpu&, const Slices&, std::int64_t, const Number<T>*, \
                              const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
#endif

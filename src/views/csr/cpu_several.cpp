// The product of CSR arrays and several vectors. It adds each row in the order in which
// views/sell/cpu_product.cpp does for one vector.

#include "cpu/targets.hpp"
#include "cpu/threads.hpp"
#include "views/product.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "views/csr/cpu_several.cpp"
#include <hwy/foreach_target.h>
#endif

#include "cpu/lane_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Sums rows for one chunk of X.
template <class N>
struct CsrChunkSums {
  using Sum = cpu::HWY_NAMESPACE::LaneSums<N, ViewChunk<N>::size>;
  static constexpr int lanes = csr_lanes;

  Columns columns;
  const N* values;
  const N* x;
  std::int64_t down;

  /// `cost` is what the rows before it have cost.
  WINDROW_INLINE Sum of_row(std::int64_t begin, std::int64_t end, std::int64_t cost) const {
    if (end - begin > tile_slots) [[unlikely]] {
      Sum sum;
      for (std::int64_t tile = begin - cost % tile_slots; tile < end; tile += tile_slots)
        sum.add(of_part(larger(tile, begin), smaller(tile + tile_slots, end)));
      return sum;
    }
    if (end - begin < long_csr_row) return of_short_row(begin, end);
    Sum sums[lanes];
    begin = add_by_lanes(begin, end, sums);
#pragma GCC unroll 3
    for (int half = lanes / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
      for (int i = 0; i < half; ++i) sums[i].add(sums[i + half]);
    }
    sums[0].add(of_short_row(begin, end));
    return sums[0];
  }

 private:
  WINDROW_INLINE void add(std::int64_t slot, Sum& sum) const {
    sum.add_multiple(values[slot], x + columns[slot] * down);
  }

  WINDROW_INLINE Sum of_short_row(std::int64_t slot, std::int64_t end) const {
    Sum even;
    Sum odd;
    for (; slot < end; slot += 2) {
      add(slot, even);
      if (slot + 1 == end) break;
      add(slot + 1, odd);
    }
    even.add(odd);
    return even;
  }

  WINDROW_INLINE Sum of_part(std::int64_t slot, std::int64_t end) const {
    Sum sums[lanes];
    slot = add_by_lanes(slot, end, sums);
#pragma GCC unroll 8
    for (int i = 1; i < lanes; ++i) sums[0].add(sums[i]);
    for (; slot < end; ++slot) add(slot, sums[0]);
    return sums[0];
  }

  /// Returns where it stopped.
  WINDROW_INLINE std::int64_t add_by_lanes(std::int64_t slot, std::int64_t end, Sum* sums) const {
    for (; slot + lanes <= end; slot += lanes) {
#pragma GCC unroll 8
      for (int i = 0; i < lanes; ++i) add(slot + i, sums[i]);
    }
    return slot;
  }
};

/// It takes copies, which the stores cannot alias.
template <class N>
__attribute__((flatten)) void multiply_csr_rows(cpu::Range rows, const Slices csr, const N* values,
                                                const Several<N> product) {
  constexpr int size = ViewChunk<N>::size;
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const std::int64_t first = csr.offsets[row];
    const std::int64_t end = csr.offsets[row + 1];
    for (int chunk = 0; chunk * size < product.count; ++chunk) {
      const CsrChunkSums<N> sums{csr.columns, values, product.X.first + chunk * size,
                                 product.X.down};
      ViewChunk<N> found;
      sums.of_row(first, end, first + row).store(found.of);
      product.store(row, chunk, found);
    }
  }
}

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::sparse {

template <class N>
void multiply_csr_several(const OnCpu& exec, const Slices& csr, const N* values,
                          const Several<N>& product) {
  const auto kernel = WINDROW_CHOOSE(cpu::isa_of(exec.device()), multiply_csr_rows<N>);
  const std::int64_t cost = csr.slots + csr.rows;
  const auto row_at = [&](std::int64_t spent) {
    return partition_point(csr.rows,
                           [&](std::int32_t row) { return csr.offsets[row] + row < spent; });
  };
  const int threads = cpu::threads_for(exec.device(), cost * divide_up(product.count, 4));
  cpu::run_team(threads, [&](cpu::Worker worker) {
    const cpu::Range share = worker.share(cost);
    kernel({row_at(share.begin), row_at(share.end)}, csr, values, product);
  });
}

#define WINDROW_INSTANTIATE(T)                                                      \
  template void multiply_csr_several(const OnCpu&, const Slices&, const Number<T>*, \
                                     const Several<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
#endif

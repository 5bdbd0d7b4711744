#pragma once

// What the CPU's kernels for tiles and for parts have in common.

#include <cstdint>
#include <type_traits>

#include "core/epilogue.hpp"
#include "cpu/streaming.hpp"
#include "cpu/threads.hpp"
#include "matrix/layout/layout.hpp"

namespace windrow::sparse {

/// A value of type V, in the precision of N.
template <class V, class N>
using Widened = std::conditional_t<is_complex<V>, N, RealOf<N>>;

/// What one thread does of a product.
struct Share {
  cpu::Range tiles;
  cpu::Range slices;
  cpu::Range pieces;
  /// It stores whole lines of y, which would leave its caches before the product ends.
  bool evicts_y;

  __attribute__((noinline))
  Share(cpu::Worker worker, const Layout& layout, std::int64_t value_bytes, int number_bytes)
      : tiles(worker.share(layout.diagonals.tiles(), RowsInTiles{layout.rest}, 1)),
        slices(worker.share(layout.slice_count(), layout.offsets.data(), cpu_slice_height)),
        pieces(
            worker.share(layout.pieces.size(), layout.view().piece_offsets(), cpu_slice_height)) {
    const std::int64_t bytes =
        layout.bytes_read_by_product() + value_bytes + (layout.rows + layout.cols) * number_bytes;
    evicts_y = (layout.window == 0 || layout.diagonals.tiles() > 0) &&
               bytes / worker.count > cpu::cached_bytes;
  }

 private:
  /// How many rows the tiles before each one hold.
  struct RowsInTiles {
    const Array<std::int32_t>& rest;

    std::int64_t operator[](std::int64_t tile) const {
      const std::int64_t rows = tile * tile_rows;
      return rows -
             partition_point(rest.size(), [&](std::int64_t i) { return rest.data()[i] < rows; });
    }
  };
};

/// Turns the sums of rows into results, and stores them.
template <class N>
class RowWriter {
 public:
  RowWriter(const Operands<N>& operands, bool may_stream)
      : epilogue_(operands.epilogue.known),
        addend_(operands.addend),
        streams_(may_stream && !epilogue_.needs_y() &&
                 reinterpret_cast<std::uintptr_t>(epilogue_.z) % 16 == 0) {}

  WINDROW_INLINE void store(std::int64_t row, N sum) const { epilogue_.store(row, sum, addend_); }

  /// For `count` rows from a multiple of `count`.
  template <int count>
  WINDROW_INLINE void store_all(std::int64_t first, const N* sums) const {
    N results[count];
    find_results<count>(
        sums, [&](int i) { return first + i; }, results);
    if (streams_) return cpu::store_streaming(epilogue_.z + first, results, sizeof(results));
    for (int i = 0; i < count; ++i) epilogue_.z[first + i] = results[i];
  }

  /// For rows that are counted from `first`.
  template <int count>
  WINDROW_INLINE void store_at(std::int64_t first, const std::uint16_t* rows,
                               const N (&sums)[count]) const {
    N results[count];
    find_results<count>(
        sums, [&](int i) { return first + rows[i]; }, results);
    N* const z = epilogue_.z + first;
    for (int i = 0; i < count; ++i) z[rows[i]] = results[i];
  }

  WINDROW_INLINE void prefetch(std::int64_t row) const {
    if (!streams_) __builtin_prefetch(epilogue_.z + row, 1);
  }

  void finish() const {
    if (streams_) cpu::finish_streaming();
  }

 private:
  /// All loads come before any store, since z may be y; then these loops become vector
  /// instructions.
  template <int count, class Row>
  WINDROW_INLINE void find_results(const N* sums, const Row& row, N* results) const {
    if (epilogue_.needs_y()) {
      for (int i = 0; i < count; ++i) results[i] = epilogue_.result(sums[i], epilogue_.y[row(i)]);
      if (addend_ == nullptr) return;
      for (int i = 0; i < count; ++i) results[i] = results[i] + addend_[row(i)];
    } else {
      // Unrolled, it would get no vector instructions where the results are then scattered.
#pragma GCC unroll 1
      for (int i = 0; i < count; ++i) results[i] = epilogue_.result(sums[i]);
    }
  }

  Epilogue<N> epilogue_;
  const N* addend_;
  bool streams_;
};

}  // namespace windrow::sparse

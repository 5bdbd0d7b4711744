// Divides a product with a Matrix among threads.

#include <utility>

#include "core/pairwise.hpp"
#include "cpu/lanes.hpp"
#include "cpu/targets.hpp"
#include "cpu/threads.hpp"
#include "exec/cpu_executor.hpp"
#include "matrix/cpu/share.hpp"
#include "matrix/product.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "matrix/cpu/product.cpp"
#include <hwy/foreach_target.h>
#endif

#include "matrix/cpu/diagonal_product-inl.hpp"
#include "matrix/cpu/parts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Multiplies whole windows, and takes the dots of each while it is in the cache.
template <class N, class Parts>
void multiply_with_dots(const Parts& parts, const Layout& layout, cpu::Range slices, const N* y,
                        const vector::TileDots<N>& dots) {
  constexpr std::int64_t per_tile = tile_rows / height;
  const std::int64_t together = larger(layout.window, 4 * tile_rows) / height;
  const auto rounded = [&](std::int64_t slice) {
    return smaller(divide_up(slice, together) * together, layout.slice_count());
  };
  for (std::int64_t first = rounded(slices.begin); first < rounded(slices.end); first += together) {
    const std::int64_t end = smaller(first + together, layout.slice_count());
    parts.multiply_slices({first, end});
    for (std::int64_t tile = first / per_tile; tile * per_tile < end; ++tile) {
      const std::int64_t row = tile * tile_rows;
      dots.sums[tile] = dots_of_tile(dots.other + row, y + row,
                                     smaller<std::int64_t>(layout.rows - row, tile_rows));
    }
  }
}

/// `Types` is a pair of those of vectors and values, since a macro must take this name.
template <class Types, class N = typename Types::first_type, class V = typename Types::second_type>
void multiply_share(cpu::Worker worker, const Layout& layout, const StoredValues& values,
                    const Operands<N>& operands, const vector::TileDots<N>& dots,
                    const ProductScratch<N>& scratch) {
  const Share share(worker, layout, values.bytes_read_by_product(sizeof(V)), sizeof(N));
  const RowWriter<N> writer(operands,
                            share.evicts_y && (dots.sums == nullptr || layout.sliced_rows == 0));
  const N* const x = layout.ranked_columns.size() > 0 ? scratch.ranked_x : operands.x;

  DiagonalProduct<N, V>(layout, values, x, operands.conjugate, writer, dots).multiply(share.tiles);

  ValueReader<Widened<V, N>> reader(values.view<V>());
  const PartProduct parts(layout, reader, x, operands.conjugate, writer);
  if (std::is_same_v<N, V> && dots.sums != nullptr) {
    multiply_with_dots(parts, layout, share.slices, operands.epilogue.known.z, dots);
  } else {
    parts.multiply_slices(share.slices);
  }
  writer.finish();
  parts.multiply_pieces(share.pieces, scratch.sums);
}

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::sparse {
namespace {

template <class N>
void rank_x(const OnCpu& exec, const Layout& layout, const N* x, N* ranked_x) {
  exec.for_each(layout.ranked_columns.size(),
                [=, columns = layout.ranked_columns.data()](std::int64_t rank) {
                  ranked_x[rank] = x[columns[rank]];
                });
}

template <class N>
void finish_long_rows(const OnCpu& exec, const Layout& layout, const Operands<N>& operands,
                      N* piece_sums) {
  exec.for_each(layout.pieces.size(), [=, pieces = layout.pieces.data()](std::int64_t index) {
    const Piece piece = pieces[index];
    if (piece.index == 0)
      operands.store_with_addend(piece.row, add_pairwise(piece_sums + index, piece.count));
  });
}

}  // namespace

template <class N, class V>
void multiply(const OnCpu& exec, const Layout& layout, const StoredValues& values,
              const Operands<N>& operands, const vector::TileDots<N>& dots) {
  const Device& device = exec.device();
  const Epilogue<N> epilogue = operands.epilogue.known;
  if (!epilogue.needs_sums())
    return exec.for_each(layout.rows, [=](std::int64_t row) { epilogue.store(row, N{}); });

  using Types = std::pair<N, V>;
  const auto kernel = WINDROW_CHOOSE(cpu::isa_of(device), multiply_share<Types>);
  const ProductScratch<N> scratch(device, layout);
  if (layout.ranked_columns.size() > 0) rank_x(exec, layout, operands.x, scratch.ranked_x);
  cpu::run_team(
      cpu::threads_for(device, layout.slots + layout.diagonals.slots + layout.rows),
      [&](cpu::Worker worker) { kernel(worker, layout, values, operands, dots, scratch); });
  if (layout.pieces.size() > 0) finish_long_rows(exec, layout, operands, scratch.sums);
}

#define WINDROW_INSTANTIATE(T, V)                                                                \
  template void multiply<Number<T>, Number<V>>(const OnCpu&, const Layout&, const StoredValues&, \
                                               const Operands<Number<T>>&,                       \
                                               const vector::TileDots<Number<T>>&);
WINDROW_FOR_MATRIX_PRODUCTS(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
#endif

#include "matrix/several/several.hpp"

#include "exec/here.hpp"

namespace windrow::sparse {
namespace {

/// Adds the sums of each long row's runs pairwise, three levels of the tree at a time.
template <class Executor, class N>
void join_runs(const Executor& exec, const Layout& layout, const Several<N>& product,
               const SeveralScratch<N>& scratch) {
  constexpr int fan_in = 8;
  const std::int64_t most_runs = divide_up(layout.longest_row, run_length);
  for (std::int64_t apart = 1; apart < most_runs; apart *= fan_in) {
    const std::int64_t per_piece = divide_up(std::int64_t{layout.height}, apart * fan_in);
    const auto join = [=, view = layout.view(), offsets = layout.row_offsets.reader(),
                       first_slot = layout.slice_slots] WINDROW_LAMBDA(std::int64_t item) {
      const std::int64_t column = item % product.count;
      const std::int64_t index = item / product.count / per_piece;
      const std::int64_t in_piece = item / product.count % per_piece * fan_in * apart;
      const Piece piece = view.pieces[index];
      const std::int64_t run = std::int64_t{piece.index} * view.height + in_piece;
      const std::int64_t runs = divide_up(offsets[piece.row + 1] - offsets[piece.row], run_length);
      if (run % (fan_in * apart) != 0 || run >= runs || apart >= runs) return;
      const std::int64_t place = (view.piece_offsets()[index] - first_slot) / run_length + in_piece;
      N* const own = scratch.run_sums + place * scratch.stride + column;
      N sums[fan_in];
      WINDROW_UNROLL
      for (int i = 0; i < fan_in; ++i)
        sums[i] = run + i * apart < runs ? own[i * apart * scratch.stride] : N{};
      *own =
          ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
      if (fan_in * apart >= runs)
        product.operands.store_with_addend(product.Z.place(piece.row, column), *own);
    };
    exec.for_each(layout.pieces.size() * per_piece * product.count, join, fan_in);
  }
}

}  // namespace

template <class Executor, class N>
void multiply_several(const Executor& exec, const Layout& layout, const StoredValues& values,
                      Several<N> product) {
  constexpr int chunk = chunk_bytes<Executor> / sizeof(N);
  const Dense<const N> X = product.X;
  const bool fits_chunks =
      is_cpu<Executor> ? X.across == 1 && product.count >= chunk : product.has_chunks_of(chunk);
  const std::int64_t ranked = layout.ranked_columns.size();
  const bool is_read = !product.operands.epilogue.alpha_is_known_zero();
  const bool is_copied = is_read && (!fits_chunks || ranked > 0);
  const std::int64_t copied_rows = !is_copied ? 0 : ranked > 0 ? ranked : layout.cols;

  const std::int64_t stride = divide_up(product.count, chunk) * chunk;
  const std::int64_t runs = (layout.slots - layout.slice_slots) / run_length;
  N* const copy = state_of(exec.device()).template scratch<N>((copied_rows + runs + 1) * stride);
  const SeveralScratch<N> scratch{stride, copy + copied_rows * stride,
                                  copy + (copied_rows + runs) * stride};
  if (is_copied) {
    const Dense<N> by_rows{copy, stride, 1};
    copy_dense(exec, copied_rows, product.count, X, by_rows, stride - product.count,
               layout.ranked_columns.data());
    product.X = by_rows;
  }
  multiply_rows(exec, layout, values, product, scratch);
  join_runs(exec, layout, product, scratch);
}

WINDROW_COMPILE_FOR_NUMBERS(multiply_several)

}  // namespace windrow::sparse

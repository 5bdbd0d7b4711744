#pragma once

#include <cstdint>

#include "sparse/layout.hpp"

namespace windrow::sparse {

inline constexpr std::int64_t no_entry = -1;

/// Calls `visit(slot, row, entry)` for every slot, where entries are numbered as in sorted CSR and
/// padding has `no_entry`. Everything that fills or reads a layout, products aside, goes through
/// it.
template <class Executor, class Visit>
void for_each_slot(const Executor& exec, const Layout& layout, const Visit& visit) {
  const LayoutView view = layout.view();
  const Indices row_offsets = layout.row_offsets.reader();

  exec.for_each_lane(view.slice_count, view.height, view.offsets,
                     [=] WINDROW_LAMBDA(std::int64_t slice, int lane) {
                       const std::int32_t row = view.row_at(slice * view.height + lane);
                       std::int64_t entry = row < 0 ? 0 : row_offsets[row];
                       const std::int64_t row_end = row < 0 ? 0 : row_offsets[row + 1];
                       const std::int64_t end = view.offsets[slice + 1];
                       for (std::int64_t slot = view.offsets[slice] + lane; slot < end;
                            slot += view.height) {
                         visit(slot, row, entry < row_end ? entry++ : no_entry);
                       }
                     });

  exec.for_each_lane(view.piece_count, view.height, view.piece_offsets(),
                     [=] WINDROW_LAMBDA(std::int64_t index, int lane) {
                       const std::int64_t begin = view.piece_offsets()[index];
                       const std::int64_t end = view.piece_offsets()[index + 1];
                       const std::int64_t runs = (end - begin) / run_length;
                       if (lane >= runs) return;
                       const Piece piece = view.pieces[index];
                       const std::int64_t run = std::int64_t{piece.index} * view.height + lane;
                       std::int64_t entry = row_offsets[piece.row] + run * run_length;
                       const std::int64_t row_end = row_offsets[piece.row + 1];
                       for (std::int64_t slot = begin + lane; slot < end; slot += runs) {
                         visit(slot, piece.row, entry < row_end ? entry++ : no_entry);
                       }
                     });

  const std::int64_t slots = layout.slots;
  exec.for_each(spare_slots,
                [=] WINDROW_LAMBDA(std::int64_t i) { visit(slots + i, -1, no_entry); });
}

}  // namespace windrow::sparse

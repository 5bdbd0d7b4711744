#pragma once

// What a lane group does with a slice or a piece, whichever kernel deals them out.

#include <cstdint>

#include "gpu/kernel.hpp"
#include "matrix/gpu/lane_cursor.hpp"
#include "matrix/product.hpp"

namespace windrow::sparse {

/// What a lane knows of its part.
struct Part {
  int index;
  std::int64_t first_slot;
  unsigned slots;
  PartColumns columns;
  std::uint32_t in_window;     ///< For a slice: the lane's place in the order.
  std::uint32_t piece_in_row;  ///< For a piece.

  WINDROW_ON_GPU int runs() const { return static_cast<int>(slots / run_length); }
};

template <class N, class V, int lanes>
struct Parts {
  LayoutView layout;
  ValuesView<V> values;
  Operands<N> operands;
  ProductScratch<N> scratch;
  const std::int32_t* wide_slices;
  int wide_count;
  int narrow_width;

  Parts(const Device& device, const Layout& of, const StoredValues& stored, const Operands<N>& on)
      : layout(of.view()),
        values(stored.view<V>()),
        operands(on),
        scratch(device, of),
        wide_slices(of.wide_slices.data()),
        wide_count(static_cast<int>(of.wide_slices.size())),
        narrow_width(of.narrow_width) {}

  WINDROW_ON_GPU static int lane() { return static_cast<unsigned>(gpu::thread_index()) % lanes; }
  WINDROW_ON_GPU static int width_of(const Part& slice) {
    return static_cast<int>(slice.slots / lanes);
  }
  WINDROW_ON_GPU static unsigned position_in(unsigned slice) { return slice * lanes + lane(); }

  /// Nothing branches between these loads, so they are one trip to memory.
  WINDROW_ON_GPU Part load(int index, bool is_piece) const {
    const std::int64_t first_slot = gpu::load_cached(layout.offsets + index);
    return {index,
            first_slot,
            static_cast<unsigned>(gpu::load_cached(layout.offsets + index + 1) - first_slot),
            gpu::load_cached(layout.parts + index),
            layout.order_at(is_piece ? 0 : position_in(index)),
            is_piece ? static_cast<unsigned>(layout.pieces[index - layout.slice_count].index) : 0};
  }

  WINDROW_ON_GPU static LaneStart start_in_slice(const Part& slice, unsigned skipped) {
    return {slice.index, lane(), 0, skipped};
  }

  /// The lanes that a low piece lacks repeat its last, so that teams are whole.
  WINDROW_ON_GPU static LaneStart start_in_piece(const Part& piece) {
    const int run = smaller(lane(), piece.runs() - 1);
    return {piece.index, run, (piece.piece_in_row * lanes + run) * run_length, 0};
  }

  template <class Stored>
  WINDROW_ON_GPU SlotValues<Stored> reader(PartValues stored, const LaneStart& start,
                                           int stride) const {
    return {values.slots + stored.first(), start.lane + start.skipped * lanes, stride,
            operands.conjugate};
  }

  template <class Columns>
  WINDROW_ON_GPU auto plain_cursor(const Part& part, const LaneStart& start, int stride) const {
    return cursor_of(Columns(layout, part.columns, start),
                     reader<V>(PartValues::plain<V>(part.first_slot), start, stride));
  }

  /// Takes the sum of each lane's run. The pieces of a row then meet `lanes` at a time, level by
  /// level. The last to arrive adds them up, always in the same order, and goes on alone.
  WINDROW_ON_GPU void join_pieces(int index, int runs, N of_run) const {
    N sum = gpu::sum_lanes<lanes>(lane() < runs ? of_run : N{});
    const Piece piece = layout.pieces[index];
    N* const sums = scratch.sums + (index - piece.index);
    unsigned* const arrivals = scratch.arrivals + (index - piece.index);
    int place = piece.index;
    for (int stride = 1; stride < piece.count; stride *= lanes) {
      const int leader = place & -(stride * lanes);
      const int members = smaller(divide_up(piece.count - leader, stride), lanes);
      if (members > 1) {
        if (lane() == 0) sums[place] = sum;
        // A leader leads again at the next level, so the counter is that of the second member.
        const bool last = lane() == 0 && gpu::arrive(arrivals + leader + stride, members);
        if (gpu::ballot(last) == 0) return;
        gpu::group_barrier();
        sum = lane() < members ? gpu::load_published(sums + leader + lane() * stride) : N{};
        sum = gpu::sum_lanes<lanes>(sum);
      }
      place = leader;
    }
    if (lane() == 0) operands.store_with_addend(piece.row, sum);
  }
};

}  // namespace windrow::sparse

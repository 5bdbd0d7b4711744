#pragma once

// Two ways to sum the rows of a SellView, of which all five kernel families are made: by the lanes
// of one group, and by the threads of one block.

#include <cstdint>

#include "core/epilogue.hpp"
#include "gpu/kernel.hpp"
#include "views/gpu_view_cursor.hpp"
#include "views/sell/gpu_plan.hpp"

namespace windrow::sparse {

/// What every family's kernel is given, and the steps that they share.
template <class N, int lanes>
struct SellSteps {
  Slices slices;
  const N* values;
  Operands<N> operands;
  int height_bits;  ///< -1 unless the height is a power of two.

  template <class Integer>
  WINDROW_ON_GPU int over_height(Integer value) const {
    return static_cast<int>(height_bits >= 0 ? value >> height_bits : value / slices.height);
  }

  /// The sum of every `team`-th step of a row, from `begin` to `end`. `slot` is the row's first.
  template <class Shape, bool streaming>
  WINDROW_ON_GPU N sum_steps(std::int64_t slot, int begin, int end, int team) const {
    const int count = team == 1 ? end - begin : divide_up(end - begin, team);
    const ViewCursor<N, streaming> cursor{slices.columns, values,
                                          slot + std::int64_t{begin} * slices.height,
                                          static_cast<unsigned>(team * slices.height)};
    return accumulate<Shape>(cursor, count, operands.x);
  }

  /// A lane group sums `rows_at_once` rows from `first_row`, and leaves out those from `end_row`
  /// and those in slices wider than `widest`. Rows vary fastest, so that lanes read neighbouring
  /// slots. `plain` promises a team of one in slices of 8 rows or more.
  template <class Shape, bool plain>
  WINDROW_ON_GPU void multiply_by_group(unsigned first_row, unsigned end_row, int team_bits,
                                        int widest) const {
    if constexpr (plain) team_bits = 0;
    const unsigned lane = static_cast<unsigned>(gpu::thread_index()) % lanes;
    const unsigned rows_at_once = lanes >> team_bits;
    const unsigned row = first_row + (lane & (rows_at_once - 1));
    const int member = static_cast<int>((lane << team_bits) / lanes);
    bool ours = row < end_row;
    N sum{};
    if (ours) {
      const int slice = over_height(row);
      const std::int64_t first = slices.offsets[slice];
      const int width = over_height(slices.offsets[slice + 1] - first);
      ours = width <= widest;
      const int length = ours && operands.epilogue.needs_sums() ? slices.length_of(row, width) : 0;
      sum = sum_steps<Shape, plain>(first + (row - slice * slices.height), member, length,
                                    1 << team_bits);
    }
    for (int distance = rows_at_once; distance < lanes; distance *= 2) {
      sum = sum + gpu::shuffle_down(sum, distance);
    }
    if (ours && member == 0) operands.epilogue.store(row, sum);
  }

  /// A block sums steps `begin` to `end` of a slice, and calls `finish(row in the slice, sum)`.
  /// `shared` has a number for each thread.
  template <class Shape, class Finish>
  WINDROW_ON_GPU void multiply_by_block(int slice, int begin, int end, N* shared,
                                        const Finish& finish) const {
    const int thread = gpu::thread_index();
    const int rows_at_once = smaller(slices.height, gpu::block_threads());
    const int team = gpu::block_threads() / rows_at_once;
    const int member = thread / rows_at_once;
    const std::int64_t first = slices.offsets[slice];
    const int rows = slices.rows_in(slice);

    for (int done = 0; done < rows; done += rows_at_once) {
      const int row = done + thread % rows_at_once;
      const bool ours = row < rows && member < team;
      const int length = ours ? slices.length_of(slice * slices.height + row, end) : 0;
      N sum = sum_steps<Shape, true>(first + row, begin + member, length, team);
      for (int left = team; left > 1;) {
        const int half = divide_up(left, 2);
        if (member >= half && member < left) shared[thread] = sum;
        gpu::block_barrier();
        if (member + half < left) sum = sum + shared[thread + half * rows_at_once];
        left = half;
      }
      if (ours && member == 0) finish(row, sum);
      gpu::block_barrier();
    }
  }
};

}  // namespace windrow::sparse

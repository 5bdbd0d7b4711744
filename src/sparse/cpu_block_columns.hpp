#pragma once

// The columns of a matrix of blocks, as the CPU's kernel reads them.

#include <array>
#include <cstdint>

#include "sparse/layout.hpp"

namespace windrow::sparse {

/// For each set of leaders, the list of each lane.
inline constexpr auto lists_of_lanes = [] {
  std::array<std::array<std::uint8_t, cpu_slice_height>, 1 << cpu_slice_height> table{};
  for (int leaders = 0; leaders < 1 << cpu_slice_height; ++leaders) {
    for (int lane = 1; lane < cpu_slice_height; ++lane) {
      table[leaders][lane] = table[leaders][lane - 1] + (leaders >> lane & 1);
    }
  }
  return table;
}();

class SliceBlocks {
 public:
  WINDROW_INLINE SliceBlocks(const LayoutView& layout, std::int64_t slice)
      : layout_(layout),
        columns_(layout.columns + layout.lists[slice].first),
        leaders_(static_cast<unsigned>(layout.lists[slice].leaders)),
        list_of_(lists_of_lanes[leaders_].data()),
        lists_(list_of_[cpu_slice_height - 1] + 1) {}

  WINDROW_INLINE std::int32_t listed(int block, int lane) const {
    return columns_[block * lists_ + list_of_[lane]];
  }

  WINDROW_INLINE int list_of(int lane) const { return list_of_[lane]; }
  WINDROW_INLINE const std::int32_t* lists_at(std::int64_t block) const {
    return columns_ + block * lists_;
  }

  /// The most that either half of the slice has.
  WINDROW_INLINE int lists_in_a_half() const {
    return 1 + larger(list_of(half - 1), list_of(2 * half - 1) - list_of(half));
  }

  /// In the lower (0) or upper (1) half.
  WINDROW_INLINE int lanes_of_first_list(int which) const {
    return 1 + __builtin_ctz(leaders_ >> (which * half + 1) | 1 << (half - 1));
  }

  /// The step after a block's last, or `limit`.
  WINDROW_INLINE int end_of(int block, int limit) const {
    return smaller((block + 1) * layout_.block_cols, limit);
  }

  /// If so, no earlier step has padding either.
  WINDROW_INLINE bool all_exist_at(int step) const {
    const std::int32_t* of_block = lists_at(step / layout_.block_cols);
    for (int list = 0; list < lists_; ++list) {
      if (layout_.column_at(of_block[list], step) < 0) return false;
    }
    return true;
  }

  /// Writes a column for each slot of some steps.
  WINDROW_INLINE void spell_out(int first, int steps, std::int32_t* out) const {
    for (int step = first, block = first / layout_.block_cols; step < first + steps; ++block) {
      std::int32_t of_lane[cpu_slice_height];
      for (int lane = 0; lane < cpu_slice_height; ++lane) of_lane[lane] = listed(block, lane);
      for (const int end = end_of(block, first + steps); step < end; ++step) {
        for (const std::int32_t each : of_lane) *out++ = layout_.column_at(each, step);
      }
    }
  }

 private:
  static constexpr int half = cpu_slice_height / 2;

  const LayoutView& layout_;
  const std::int32_t* columns_;
  unsigned leaders_;
  const std::uint8_t* list_of_;
  int lists_;
};

/// The same for a piece, followed by a step of padding for the lanes that read on.
WINDROW_INLINE void spell_out_piece(const LayoutView& layout, std::int64_t piece, int runs,
                                    std::int32_t* out) {
  const std::uint32_t position = layout.pieces[piece].index * cpu_slice_height * run_length;
  const std::int32_t* listed = layout.columns + layout.lists[layout.slice_count + piece].first +
                               position / layout.block_cols;
  auto within = static_cast<int>(position % layout.block_cols);
  for (int run = 0; run < runs; ++run) {
    for (int step = 0; step < run_length; ++step) {
      out[step * runs + run] = layout.column_at(*listed, position + run * run_length + step);
      if (++within < layout.block_cols) continue;
      within = 0;
      ++listed;
    }
  }
  for (int lane = 0; lane < cpu_slice_height; ++lane)
    out[run_length * runs + lane] = padding_column;
}

}  // namespace windrow::sparse

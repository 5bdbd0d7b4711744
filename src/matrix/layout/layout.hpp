#pragma once

// The pattern of a Matrix: diagonals (matrix/layout/diagonals.hpp) for the rows that suit them, and
// sliced ELLPACK with sorted windows for the rest.
//
// A slice holds `height` rows, one to a lane, stored step by step: lane l's j-th entry is in slot
// offsets[slice] + j height + l. To keep padding small, the rows of each window are sorted by
// falling length before they are dealt to slices.
//
// Long rows are left out of the slices. Each is cut into pieces of up to `height` runs, one run to
// a lane. A piece is stored like a slice of width `run_length`, whose height is its number of runs.
//
// Slices and pieces are the parts of a layout. Each has its own encoding of columns and of values.
//
// On a GPU, the parts of a large matrix are also listed as jobs for each multiprocessor. Jobs that
// follow each other read the same stretch of x, so the level 1 cache serves most of it.

#include <cstdint>

#include "core/portable.hpp"
#include "core/summation.hpp"
#include "device/indices.hpp"
#include "matrix/layout/diagonals.hpp"
#include "windrow/array.hpp"

namespace windrow::sparse {

inline constexpr std::uint16_t no_row = 0xFFFF;
inline constexpr int widest_possible_slice = 512;
inline constexpr int largest_window = 32768;
inline constexpr int cpu_slice_height = 8;
/// Zeros after the last column and value, since a CPU loads whole vectors even from a low piece.
inline constexpr int spare_slots = cpu_slice_height;

struct Piece {
  std::int32_t row;
  std::int32_t index;  ///< Among the pieces of its row, which are consecutive.
  std::int32_t count;  ///< Of the pieces of its row.
};

/// The columns of a part. An entry's column is `base` + its position in its row + an offset, modulo
/// 2^32. An offset of 0 is padding.
///
/// Consecutive columns thus have the same offset, and one is stored for each `stretch` positions.
/// Neighbouring lanes with the same columns may also share one list of offsets. The lists are
/// stored side by side, stretch by stretch. A piece with a stretch above 1 has a single list, for
/// all runs.
struct alignas(16) PartColumns {
  std::int64_t first;  ///< In bytes; a multiple of 4.
  std::uint32_t base;
  std::uint16_t stretch;
  std::uint8_t bytes;         ///< Of an offset: 1, 2 or 4.
  std::uint8_t stride_words;  ///< From a stretch to the next, in words of 4 bytes.
};

inline constexpr int longest_stretch = widest_possible_slice;

/// `leaders` are the lanes that have another list than the lane before.
WINDROW_INLINE int list_of_lane(std::uint64_t leaders, int lane) {
  return count_bits(leaders << (63 - lane)) - 1;
}

/// Where a lane's offsets start.
struct LaneList {
  std::uint32_t place;   ///< In bytes from the part's first.
  std::uint32_t within;  ///< The positions of its first stretch that are in the lane before.
};

/// A few narrow slices that follow each other. Their offsets are encoded alike, so that they can be
/// read as one slice. Empty slices come last.
struct Bundle {
  std::int64_t first;
  std::int64_t end;
};

inline constexpr int most_bundled_slices = 4;
inline constexpr int most_bundled_steps = 16;

/// What a lane group takes at a time: a piece, a bundle, a slice, or a share of a wide one.
struct Job {
  static constexpr int slot_unit = 32;
  static constexpr std::int64_t most_slots = std::int64_t{slot_unit} << 32;

  PartColumns columns;
  std::uint32_t first_unit;  ///< Of its slots.
  std::int32_t part;
  std::uint16_t slots;
  std::uint16_t ends;        ///< In a bundle, a bit for each step that is the last of a slice.
  std::uint32_t parts : 8;   ///< In a bundle, and otherwise 1.
  std::uint32_t place : 24;  ///< Of a piece in its row, or of a share in its slice.
};

/// The rows and columns of a block.
struct BlockSize {
  std::int32_t rows = 1;
  std::int32_t cols = 1;

  bool is_single() const { return rows == 1 && cols == 1; }
};

/// What a kernel takes.
struct LayoutView {
  std::int32_t sliced_rows;  ///< Those that are not in the diagonals.
  std::int32_t height;
  std::int32_t window;
  std::int32_t slice_count;
  std::int32_t piece_count;
  const std::int64_t* offsets;  ///< The first slot of each slice, then of each piece, then the end.
  const PartColumns* parts;
  const std::uint8_t* columns;
  const std::uint64_t* leaders;  ///< Of each slice. Null if every entry has an offset of its own.
  const std::uint16_t* order;  ///< Each lane's row, counted in its window. Null for natural order.
  const std::int32_t* rest;    ///< The sliced rows. Null if there are no diagonals.
  const Piece* pieces;
  std::int32_t bundled_steps;  ///< The most. With 0, each part is alone.

  /// The row in lane `position % height` of slice `position / height`, or -1.
  WINDROW_INLINE std::int32_t row_at(std::uint32_t position) const {
    return row_at(position, order_at(position));
  }

  /// The same in two steps, between which a kernel need not wait for the first.
  WINDROW_INLINE std::uint32_t order_at(std::uint32_t position) const {
    return order != nullptr ? order[position] : 0;
  }
  WINDROW_INLINE std::int32_t row_at(std::uint32_t position, std::uint32_t in_window) const {
    if (order != nullptr) {
      if (in_window == no_row) return -1;
      position = (position & -window) + in_window;
    } else if (position >= static_cast<std::uint32_t>(sliced_rows)) {
      return -1;
    }
    return rest == nullptr ? static_cast<std::int32_t>(position) : rest[position];
  }

  WINDROW_INLINE std::uint64_t leaders_of(std::int64_t part) const {
    return leaders != nullptr && part < slice_count ? leaders[part] : ~std::uint64_t{0};
  }

  /// For the lane that starts at `position` in its row.
  WINDROW_INLINE LaneList list_at(std::int64_t part, const PartColumns& encoded, int lane,
                                  std::uint32_t position) const {
    const std::uint32_t bytes = encoded.bytes;
    const std::uint32_t own_list = list_of_lane(leaders_of(part), lane) * bytes;
    if (part < slice_count || encoded.stretch == 1) return {own_list, 0};
    const std::uint32_t skipped =
        (position - lane * run_length) % encoded.stretch + lane * run_length;
    return {skipped / encoded.stretch * bytes, skipped % encoded.stretch};
  }

  /// Bundles are filled in turn, within aligned groups of slices of one window.
  WINDROW_INLINE Bundle bundle_with(std::int64_t part) const {
    if (bundled_steps == 0 || part >= slice_count) return {part, part + 1};
    const int group = smaller(window == 0 ? INT32_MAX : window / height, int{most_bundled_slices});
    const std::int64_t limit = smaller<std::int64_t>((part & -group) + group, slice_count);
    const auto is_empty = [&](std::int64_t slice) { return offsets[slice + 1] == offsets[slice]; };
    for (std::int64_t first = part & -group, end = first + 1;; ++end) {
      const bool grows = end < limit && (is_empty(end) || !is_empty(end - 1)) &&
                         offsets[end + 1] - offsets[first] <= bundled_steps * height;
      if (!grows && end > part) return {first, end};
      if (!grows) first = end;
    }
  }

  WINDROW_INLINE const std::int64_t* piece_offsets() const { return offsets + slice_count; }
};

/// How a device wants its matrices laid out.
struct LayoutTarget {
  int height;
  /// The threads that a GPU holds at once. 0 on the CPU, where one kernel serves every width.
  int resident_threads;
  int multiprocessors = 0;

  bool is_gpu() const { return resident_threads > 0; }
};

struct Layout {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::int64_t sliced_rows = 0;
  std::int64_t slots = 0;
  std::int64_t slice_slots = 0;  ///< Those that are not in pieces.
  std::int64_t longest_row = 0;
  std::int64_t long_rows = 0;
  BlockSize block;  ///< As given.
  int widest_slice = 0;
  int height = 0;
  int window = 0;          ///< 0 for natural order.
  int narrow_width = 0;    ///< Slices wider than this are listed in `wide_slices`.
  bool scattered = false;  ///< Many reads of x are far from their neighbours'.
  int bundled_steps = 0;
  int job_steps = 0;       ///< A wider slice is cut into shares of so many.
  double fresh_share = 0;  ///< As csr/locality.hpp measures it.

  Diagonals diagonals;
  Array<std::int32_t> rest;
  Array<std::int64_t> offsets;
  Array<PartColumns> parts;
  Array<std::uint8_t> columns;
  Array<std::uint64_t> leaders;
  Array<std::uint16_t> order;
  Array<Piece> pieces;
  Array<std::int32_t> wide_slices;
  Array<Job> jobs;
  Array<std::int32_t> first_jobs;  ///< Of each multiprocessor, and then the end.
  /// If not empty, the columns that are used, the most used first. The parts then hold places in
  /// this list, and a product starts by copying x into its order.
  Array<std::int32_t> ranked_columns;
  IndexArray row_offsets;  ///< As in CSR. They tie slots to entries; products do not read them.

  std::int64_t slice_count() const { return divide_up(sliced_rows, height); }
  std::int64_t part_count() const { return slice_count() + pieces.size(); }
  /// The shares of a slice meet at places of their own, from that of its first step on.
  std::int64_t places_for_shares() const {
    return job_steps > 0 && widest_slice > job_steps ? slice_slots / height / (job_steps / 2) : 0;
  }
  bool shares_offsets() const { return leaders.size() > 0; }

  LayoutView view() const {
    return {static_cast<std::int32_t>(sliced_rows),
            height,
            window,
            static_cast<std::int32_t>(slice_count()),
            static_cast<std::int32_t>(pieces.size()),
            offsets.data(),
            parts.data(),
            columns.data(),
            leaders.data(),
            order.data(),
            rest.data(),
            pieces.data(),
            bundled_steps};
  }

  std::int64_t bytes_read_by_product() const {
    return sliced_bytes() + (jobs.size() > 0 ? bytes_of(jobs) : listed_bytes()) +
           bytes_of(diagonals.masks);
  }
  std::int64_t bytes() const {
    return sliced_bytes() + listed_bytes() + bytes_of(jobs) + bytes_of(first_jobs) +
           diagonals.bytes() + row_offsets.bytes();
  }

 private:
  std::int64_t listed_bytes() const {
    return bytes_of(offsets) + bytes_of(parts) + bytes_of(wide_slices);
  }
  std::int64_t sliced_bytes() const {
    return bytes_of(rest) + bytes_of(columns) + bytes_of(leaders) + bytes_of(order) +
           bytes_of(pieces) + bytes_of(ranked_columns);
  }
};

}  // namespace windrow::sparse

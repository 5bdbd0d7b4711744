#pragma once

// Everything that fills or reads the parts of a layout, products aside, goes through these.

#include <cstdint>

#include "matrix/layout/layout.hpp"

namespace windrow::sparse {

/// One lane of a slice or a piece.
struct Lane {
  std::int64_t part;  ///< Slices come first, then pieces.
  int index;
  std::int32_t row;
  std::int64_t first_slot;   ///< Of its part.
  int stride;                ///< In slots.
  int steps;                 ///< 0 in a lane that a low piece does not have.
  int entries;               ///< The other steps are padding.
  std::uint32_t position;    ///< Of its first step, in the row.
  std::int64_t first_entry;  ///< Entries are numbered as in sorted CSR.

  /// Counted in its part.
  WINDROW_INLINE int slot(int step) const { return index + step * stride; }
};

struct LaneFinder {
  LayoutView layout;
  Indices row_offsets;

  explicit LaneFinder(const Layout& of) : layout(of.view()), row_offsets(of.row_offsets.reader()) {}

  WINDROW_INLINE Lane at(std::int64_t part, int index) const {
    const std::int64_t first = layout.offsets[part];
    const auto slots = static_cast<unsigned>(layout.offsets[part + 1] - first);
    Lane lane{part, index, -1, first, layout.height, 0, 0, 0, 0};
    if (part < layout.slice_count) {
      lane.row = layout.row_at(part * layout.height + index);
      lane.steps = static_cast<int>(slots >> trailing_zeros(layout.height));
    } else {
      const Piece piece = layout.pieces[part - layout.slice_count];
      lane.stride = static_cast<int>(slots / run_length);
      if (index >= lane.stride) return lane;
      lane.row = piece.row;
      lane.steps = run_length;
      lane.position =
          (static_cast<std::uint32_t>(piece.index) * layout.height + index) * run_length;
    }
    if (lane.row < 0) return lane;
    lane.first_entry = row_offsets[lane.row] + lane.position;
    lane.entries = static_cast<int>(
        smaller<std::int64_t>(row_offsets[lane.row + 1] - lane.first_entry, lane.steps));
    return lane;
  }
};

template <class Executor, class Visit>
void for_each_lane(const Executor& exec, const Layout& layout, const Visit& visit,
                   std::int64_t first_part, std::int64_t end_part) {
  exec.for_each_lane(end_part - first_part, layout.height, layout.offsets.data() + first_part,
                     [=, lanes = LaneFinder(layout)] WINDROW_LAMBDA(std::int64_t part, int index) {
                       visit(lanes.at(first_part + part, index));
                     });
}

/// Slices and pieces are each divided among threads, as in a product.
template <class Executor, class Visit>
void for_each_lane(const Executor& exec, const Layout& layout, const Visit& visit) {
  for_each_lane(exec, layout, visit, 0, layout.slice_count());
  for_each_lane(exec, layout, visit, layout.slice_count(), layout.part_count());
}

/// For each part, what `visit(lane, summary)` gathers over its lanes.
template <class Summary, class Executor, class Visit>
Array<Summary> summarise_parts(const Executor& exec, const Layout& layout, const Visit& visit) {
  return exec.template summarise<Summary>(layout.part_count(), layout.height, layout.offsets.data(),
                                          [=, lanes = LaneFinder(layout)] WINDROW_LAMBDA(
                                              std::int64_t part, int index, Summary& summary) {
                                            visit(lanes.at(part, index), summary);
                                          });
}

/// Walks along the offsets of a lane.
class LaneOffsets {
 public:
  WINDROW_INLINE LaneOffsets(const LayoutView& layout, const Lane& lane)
      : encoded_(layout.parts[lane.part]), origin_(encoded_.base + lane.position) {
    const LaneList list = layout.list_at(lane.part, encoded_, lane.index, lane.position);
    place_ = encoded_.first + list.place;
    within_ = list.within;
  }

  /// In bytes from the first of the layout.
  WINDROW_INLINE std::int64_t place() const { return place_; }
  WINDROW_INLINE int bytes() const { return encoded_.bytes; }
  WINDROW_INLINE bool starts_stretch() const { return within_ == 0; }
  /// A column less its offset.
  WINDROW_INLINE std::uint32_t origin() const { return origin_; }

  WINDROW_INLINE void advance() {
    ++origin_;
    if (++within_ < encoded_.stretch) return;
    within_ = 0;
    place_ += 4 * encoded_.stride_words;
  }

 private:
  PartColumns encoded_;
  std::uint32_t origin_;
  std::uint32_t within_;
  std::int64_t place_;
};

}  // namespace windrow::sparse

#pragma once

// The cursor of a Matrix: one lane's entries in a slice or a piece. Any way to read columns goes
// with any way to read values.

#include <cstdint>

#include "matrix/layout/layout.hpp"
#include "views/gpu_accumulate.hpp"

namespace windrow::sparse {

/// Where a lane starts.
struct LaneStart {
  int part;
  int lane;
  std::uint32_t position;  ///< Of its first step, in its row.
  std::uint32_t skipped;   ///< The steps that other lane groups take.
};

/// Turns a lane's offsets into columns, whatever their width.
class OffsetDecoder {
 public:
  static constexpr std::int32_t no_column = 0;

  WINDROW_ON_GPU Column<std::uint32_t> decode_column(std::int32_t word) {
    const std::uint32_t offset = field_.of(word);
    return {origin_++ + offset, offset != 0};
  }

 protected:
  WINDROW_ON_GPU OffsetDecoder(const LayoutView& layout, const PartColumns& encoded,
                               const LaneStart& start, std::uint32_t place)
      : words_(reinterpret_cast<const std::int32_t*>(layout.columns + encoded.first) + place / 4),
        stride_(encoded.stride_words),
        field_(place, encoded.bytes),
        origin_(encoded.base + start.position + start.skipped) {}

  const std::int32_t* words_;
  std::uint32_t stride_;

 private:
  gpu::NarrowField field_;
  std::uint32_t origin_;
};

/// An offset for each slot.
class SlotColumns : public OffsetDecoder {
 public:
  WINDROW_ON_GPU SlotColumns(const LayoutView& layout, const PartColumns& encoded,
                             const LaneStart& start)
      : OffsetDecoder(layout, encoded, start, start.lane * encoded.bytes) {
    words_ += std::size_t{start.skipped} * stride_;
  }

  WINDROW_ON_GPU std::int32_t load_column() const { return gpu::load_streaming(words_); }
  /// Opaque, or the compiler keeps every multiple of the stride in registers.
  WINDROW_ON_GPU void advance_column() { words_ = gpu::opaque(words_ + stride_); }
};

/// An offset for each stretch, which is read again, from the cache, at each of its steps.
class SharedColumns : public OffsetDecoder {
 public:
  WINDROW_ON_GPU SharedColumns(const LayoutView& layout, const PartColumns& encoded,
                               const LaneStart& start)
      : SharedColumns(layout, encoded, start,
                      layout.list_at(start.part, encoded, start.lane, start.position)) {}

  WINDROW_ON_GPU std::int32_t load_column() const {
    const std::uint32_t word = (progress_ >> fraction_bits) * stride_;
    return gpu::load_cached(words_ + word);
  }
  WINDROW_ON_GPU void advance_column() { progress_ += fraction_; }

 private:
  /// Enough to divide any step that a lane reaches by any stretch.
  static constexpr int fraction_bits = 21;
  static_assert(2 * widest_possible_slice * longest_stretch <= 1 << fraction_bits);

  WINDROW_ON_GPU SharedColumns(const LayoutView& layout, const PartColumns& encoded,
                               const LaneStart& start, LaneList list)
      : OffsetDecoder(layout, encoded, start, list.place),
        fraction_(divide_up(1U << fraction_bits, encoded.stretch)),
        progress_((list.within + start.skipped) * fraction_) {
    // Else its parts are added up again for each load.
    words_ = gpu::opaque(words_);
  }

  std::uint32_t fraction_;  ///< A step, in stretches.
  std::uint32_t progress_;  ///< In stretches, of the next to load.
};

/// A value for each slot.
template <class Stored>
class SlotValues {
 public:
  WINDROW_ON_GPU SlotValues(const std::byte* first, std::uint32_t slot, int stride, bool conjugate)
      : next_(reinterpret_cast<const Stored*>(first) + slot),
        stride_(stride),
        conjugate_(conjugate) {}

  template <bool aligned>
  WINDROW_ON_GPU Stored load_value() const {
    if constexpr (sizeof(Stored) == 1) {
      return *next_;
    } else {
      return gpu::load_streaming(next_);
    }
  }
  WINDROW_ON_GPU void advance_value() { next_ += stride_; }
  template <class V>
  WINDROW_ON_GPU V decode_value(V stored) const {
    return conjugate_if(conjugate_, stored);
  }
  WINDROW_ON_GPU static bool values_are_aligned() { return true; }

 private:
  const Stored* next_;
  int stride_;
  bool conjugate_;
};

/// A code for each slot.
template <class V>
class CodedValues : public SlotValues<std::uint8_t> {
 public:
  WINDROW_ON_GPU CodedValues(const SlotValues& codes, const V* dictionary)
      : SlotValues(codes), dictionary_(dictionary) {}

  WINDROW_ON_GPU V decode_value(std::uint8_t code) const {
    return SlotValues::decode_value(gpu::load_cached(dictionary_ + code));
  }

 private:
  const V* dictionary_;
};

template <class Columns, class Values>
struct LaneCursor : Columns, Values {};

template <class Columns, class Values>
WINDROW_ON_GPU LaneCursor<Columns, Values> cursor_of(const Columns& columns, const Values& values) {
  return {columns, values};
}

}  // namespace windrow::sparse

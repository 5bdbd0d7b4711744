#pragma once

// From the offsets of a part to numbers of x, on the CPU.

#include <cstdint>
#include <cstring>

#include "cpu/streaming.hpp"
#include "matrix/layout/layout.hpp"

namespace windrow::sparse {

/// The offsets of a part.
struct PartOffsets {
  const std::uint8_t* first;
  std::int64_t base;  ///< Signed, so that adding an offset needs no modulus.
  int stretch;
  int bytes;
  int stride;

  WINDROW_INLINE PartOffsets(const LayoutView& layout, std::int64_t part)
      : first(layout.columns + layout.parts[part].first),
        base(static_cast<std::int32_t>(layout.parts[part].base)),
        stretch(layout.parts[part].stretch),
        bytes(layout.parts[part].bytes),
        stride(4 * layout.parts[part].stride_words) {}

  /// Of any width, without a branch.
  WINDROW_INLINE std::uint32_t at(const std::uint8_t* place) const {
    std::uint32_t word;
    std::memcpy(&word, place, sizeof(word));
    return word & UINT32_MAX >> (32 - 8 * bytes);
  }
};

/// The offsets of one step, read as whole words, since loads are what a product runs out of.
template <class Offset>
class StepOffsets {
 public:
  WINDROW_INLINE explicit StepOffsets(const Offset* first) {
    std::memcpy(words_, first, sizeof(words_));
  }

  WINDROW_INLINE Offset operator[](int lane) const {
    return static_cast<Offset>(words_[lane / per_word] >> (lane % per_word * 8 * sizeof(Offset)));
  }

 private:
  static constexpr int per_word = sizeof(std::uint64_t) / sizeof(Offset);

  std::uint64_t words_[cpu_slice_height / per_word];
};

/// Where in its row a piece starts.
WINDROW_INLINE std::uint32_t position_of(const Piece& piece) {
  return static_cast<std::uint32_t>(piece.index) * cpu_slice_height * run_length;
}

/// Names the numbers that values multiply by their distance from x, in bytes. Padding has that of
/// some zeros, so the loops that multiply need not know of it.
template <class N>
class Factors {
 public:
  explicit Factors(const N* x) : x_(reinterpret_cast<const char*>(x)) {}

  WINDROW_INLINE std::int64_t padding() const {
    return reinterpret_cast<std::intptr_t>(zeros) - reinterpret_cast<std::intptr_t>(x_);
  }
  WINDROW_INLINE std::int64_t distance(std::int64_t base, std::uint32_t offset) const {
    return offset == 0 ? padding() : (base + offset) * std::int64_t{sizeof(N)};
  }
  /// For padding, `position` must be within a part.
  WINDROW_INLINE const N* at(std::int64_t distance, std::int64_t position) const {
    return reinterpret_cast<const N*>(x_ + position * std::int64_t{sizeof(N)} + distance);
  }

 private:
  static inline N zeros[widest_possible_slice];

  const char* x_;
};

/// Walks ahead of a product through a scattered matrix and prefetches x, so that its misses overlap
/// instead of following each other. Lanes are `apart` positions apart: 0 in slices.
template <class N, int apart>
class XPrefetcher {
 public:
  WINDROW_INLINE XPrefetcher(const LayoutView& layout, const Factors<N>& x, std::int64_t first_part,
                             std::int64_t end_part)
      : layout_(layout),
        x_(x),
        next_part_(first_part),
        end_part_(end_part),
        slot_(layout.offsets[first_part]),
        end_slot_(slot_),
        origin_(x.at(0, 0)) {}

  WINDROW_INLINE void get_ahead_of(std::int64_t part) {
    while (slot_ < layout_.offsets[part] + slots_ahead) step();
  }

  WINDROW_INLINE void step() {
    if (slot_ >= end_slot_) enter_part();
    if (bytes_ == 4) {
      prefetch(reinterpret_cast<const std::uint32_t*>(offsets_));
    } else if (bytes_ == 2 && apart > 0) {
      prefetch(reinterpret_cast<const std::uint16_t*>(offsets_));
    }
    offsets_ += stride_;
    ++origin_;
    slot_ += lanes_;
  }

 private:
  static constexpr int slots_ahead = 256;

  template <class Offset>
  WINDROW_INLINE void prefetch(const Offset* offsets) const {
    for (int lane = 0; lane < cpu_slice_height; ++lane) {
      cpu::prefetch_outer(origin_ + lane * apart + offsets[lane]);
    }
  }

  __attribute__((noinline)) void enter_part() {
    bytes_ = 0;
    while (next_part_ < end_part_ && layout_.offsets[next_part_ + 1] == slot_) ++next_part_;
    if (next_part_ == end_part_) return;
    const std::int64_t part = next_part_++;
    const PartOffsets offsets(layout_, part);
    end_slot_ = layout_.offsets[part + 1];
    offsets_ = offsets.first;
    stride_ = offsets.stride;
    origin_ = x_.at(0, offsets.base);
    if constexpr (apart > 0) {
      lanes_ = static_cast<int>((end_slot_ - slot_) / run_length);
      origin_ += position_of(layout_.pieces[part - layout_.slice_count]);
    }
    // Blocks miss less often, and do without.
    if (offsets.stretch == 1 && stride_ >= lanes_ * offsets.bytes) bytes_ = offsets.bytes;
  }

  const LayoutView& layout_;
  Factors<N> x_;
  std::int64_t next_part_;
  std::int64_t end_part_;
  std::int64_t slot_;
  std::int64_t end_slot_;
  const std::uint8_t* offsets_ = nullptr;
  const N* origin_;
  int bytes_ = 0;  ///< Of an offset, or 0 where nothing is prefetched.
  int stride_ = 0;
  int lanes_ = cpu_slice_height;
};

/// Null unless the matrix is scattered.
template <class N, int apart>
struct PrefetcherIfAny {
  XPrefetcher<N, apart>* prefetcher;

  WINDROW_INLINE void get_ahead_of(std::int64_t part) const {
    if (prefetcher != nullptr) prefetcher->get_ahead_of(part);
  }
  WINDROW_INLINE void step() const {
    if (prefetcher != nullptr) prefetcher->step();
  }
};

}  // namespace windrow::sparse

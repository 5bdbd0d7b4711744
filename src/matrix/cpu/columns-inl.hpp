// The ways in which the CPU walks along the columns of a part, a run at a time.

// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_SPARSE_CPU_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_SPARSE_CPU_COLUMNS_INL
#undef WINDROW_SPARSE_CPU_COLUMNS_INL
#else
#define WINDROW_SPARSE_CPU_COLUMNS_INL
#endif

#include <algorithm>
#include <bit>
#include <cstdint>

#include "cpu/lane_sums-inl.hpp"
#include "cpu/streaming.hpp"
#include "matrix/cpu/offsets.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

inline constexpr int height = cpu_slice_height;

template <class N>
using PartSums = cpu::HWY_NAMESPACE::LaneSums<N, height>;

/// In bytes. The hardware's own prefetching leaves a core well short of its bandwidth.
inline constexpr int values_ahead = 8192;
inline constexpr int offsets_ahead = 4096;
/// In numbers. In a banded matrix, a row's last column is where x is first read.
inline constexpr int x_ahead = 256;

/// The values of a run, step by step.
template <class W>
struct RunValues {
  const W* next;
  int stride;

  WINDROW_INLINE const W* take() {
    const W* const values = next;
    next += stride;
    cpu::prefetch_outer(values + values_ahead / sizeof(W), height * sizeof(W));
    return values;
  }
};

#if WINDROW_HIGHWAY && HWY_NATIVE_FMA

namespace hn = hwy::HWY_NAMESPACE;

template <class Offset>
HWY_INLINE bool has_padding(const Offset* offsets) {
  const hn::CappedTag<Offset, height> tag;
  bool found = false;
  for (int lane = 0; lane < height; lane += hn::MaxLanes(tag)) {
    found |= !hn::AllFalse(tag, hn::Eq(hn::LoadU(tag, offsets + lane), hn::Zero(tag)));
  }
  return found;
}

/// Those of a step. The lanes from `lanes` on count as padding.
template <class N, class Offset>
HWY_INLINE void find_distances(const Factors<N>& x, std::int64_t base, const Offset* offsets,
                               int lanes, std::int64_t* distances) {
  const hn::CappedTag<std::uint64_t, height> tag;
  const hn::Rebind<std::uint32_t, decltype(tag)> words;
  const hn::Rebind<Offset, decltype(tag)> narrow;
  for (int lane = 0; lane < height; lane += hn::MaxLanes(tag)) {
    hn::Vec<decltype(tag)> offset;
    if constexpr (sizeof(Offset) == 4) {
      offset = hn::PromoteTo(tag, hn::LoadU(narrow, offsets + lane));
    } else {
      offset = hn::PromoteTo(tag, hn::PromoteTo(words, hn::LoadU(narrow, offsets + lane)));
    }
    const auto is_entry =
        hn::AndNot(hn::Eq(offset, hn::Zero(tag)), hn::FirstN(tag, larger(lanes - lane, 0)));
    const auto distance =
        hn::ShiftLeft<std::countr_zero(sizeof(N))>(hn::Add(hn::Set(tag, base), offset));
    hn::StoreU(hn::IfThenElse(is_entry, distance, hn::Set(tag, x.padding())), tag,
               reinterpret_cast<std::uint64_t*>(distances + lane));
  }
  // Loading them again is cheaper than taking them out of the vector, which GCC would do.
  asm("" : "+m"(*reinterpret_cast<std::int64_t(*)[height]>(distances)));
}

#else

template <class Offset>
bool has_padding(const Offset* offsets) {
  return std::find(offsets, offsets + height, 0) != offsets + height;
}

template <class N, class Offset>
void find_distances(const Factors<N>& x, std::int64_t base, const Offset* offsets, int lanes,
                    std::int64_t* distances) {
#pragma GCC unroll 1
  for (int lane = 0; lane < height; ++lane) {
    distances[lane] = x.distance(base, lane < lanes ? offsets[lane] : 0);
  }
}

#endif

/// A run of a part with an offset for each slot, at least one step long. Its lanes are `apart`
/// positions apart, and `prefetcher` takes a step for each of its own.
template <int apart, class N, class W, class Offset>
WINDROW_INLINE void add_own_steps(PartSums<N>& sums, RunValues<W> values, Factors<N> x,
                                  std::int64_t base, const Offset* offsets, std::int64_t stride,
                                  int lanes, std::int64_t steps,
                                  PrefetcherIfAny<N, apart> prefetcher) {
  const N* origin = x.at(0, base);
  cpu::prefetch_outer(origin + offsets[(steps - 1) * stride] + x_ahead);
  // Padding comes last in each lane.
  std::int64_t full = lanes == height ? steps : 0;
  while (full > 0 && has_padding(offsets + (full - 1) * stride)) --full;
  const Offset* const end = offsets + steps * stride;
  for (const Offset* const padded = offsets + full * stride; offsets != padded;
       offsets += stride, ++origin) {
    cpu::prefetch_outer(offsets + offsets_ahead / sizeof(Offset));
    const StepOffsets<Offset> step(offsets);
    sums.add_gathered(values.take(), [&](int lane) { return origin + lane * apart + step[lane]; });
    prefetcher.step();
  }
  for (base += full; offsets != end; offsets += stride, ++base) {
    std::int64_t distances[height];
    find_distances(x, base, offsets, lanes, distances);
    sums.add_gathered(values.take(), [&](int lane) { return x.at(distances[lane], lane * apart); });
    prefetcher.step();
  }
}

/// A part with an offset for each slot.
template <class N, int apart>
struct OwnColumns {
  Factors<N> x;
  PartOffsets offsets;
  std::int64_t position;
  int lanes;
  PrefetcherIfAny<N, apart> prefetcher;

  template <class W>
  WINDROW_INLINE void add_run(PartSums<N>& sums, RunValues<W> values, int first, int steps) const {
    if (offsets.bytes == 1) return add_as<std::uint8_t>(sums, values, first, steps);
    if (offsets.bytes == 2) return add_as<std::uint16_t>(sums, values, first, steps);
    add_as<std::uint32_t>(sums, values, first, steps);
  }

  template <class Offset, class W>
  WINDROW_INLINE void add_as(PartSums<N>& sums, RunValues<W> values, int first, int steps) const {
    const int stride = apart == 0 ? height : offsets.stride / sizeof(Offset);
    add_own_steps<apart>(sums, values, x, offsets.base + position + first,
                         reinterpret_cast<const Offset*>(offsets.first) + first * stride, stride,
                         apart == 0 ? height : lanes, steps, prefetcher);
  }
};

/// A piece with one list for all its runs. Its stretches end at different steps in different
/// lanes, so they are spelt out first.
template <class N>
class ListedColumns {
 public:
  WINDROW_INLINE ListedColumns(const Factors<N>& x, const PartOffsets& offsets,
                               std::uint32_t position, int lanes)
      : x_(x) {
    const int slots = lanes * run_length;
    const std::uint8_t* place = offsets.first;
    cpu::prefetch_outer(place + offsets_ahead);
    int end = offsets.stretch - static_cast<int>(position % offsets.stretch);
    for (int slot = 0; slot < slots; slot = end, end += offsets.stretch, place += offsets.stride) {
      fill(slot, smaller(end, slots), x.distance(offsets.base + position, offsets.at(place)));
    }
    fill(slots, height * run_length, x.padding());
  }

  template <class W>
  WINDROW_INLINE void add_run(PartSums<N>& sums, RunValues<W> values, int first, int steps) const {
    for (std::int64_t step = first; step < first + steps; ++step) {
      sums.add_gathered(values.take(), [&](int lane) {
        return x_.at(distances_[step + lane * run_length], step + lane * run_length);
      });
    }
  }

 private:
  static constexpr int at_once = 4;

  /// It may write past `end`.
  WINDROW_INLINE void fill(int begin, int end, std::int64_t distance) {
    for (int slot = begin; slot < end; slot += at_once)
      std::fill_n(distances_ + slot, at_once, distance);
  }

  Factors<N> x_;
  std::int64_t distances_[height * run_length + at_once];
};

/// A slice of blocks, whose distances stay in registers for a stretch. With fewer `lists` than
/// lanes, a number of x is broadcast to all that share it.
template <class N, int lists>
class SharedColumns {
 public:
  WINDROW_INLINE SharedColumns(const Factors<N>& x, const PartOffsets& offsets, unsigned leaders)
      : x_(x), offsets_(offsets), stretch_(offsets.first) {
    for (int i = 0, list = -1; i < lists; ++i) {
      if constexpr (lists == height) {
        list += static_cast<int>(leaders >> i & 1);
      } else {
        list += leaders != 0 ? 1 : 0;
        first_lanes_[i] = trailing_zeros(leaders | 1U << height);
        leaders &= leaders - 1;
      }
      places_[i] = list * offsets.bytes;
    }
  }

  template <class W>
  WINDROW_INLINE void add_run(PartSums<N>& sums, RunValues<W> values, int first, int steps) {
    for (std::int64_t step = first; step < first + steps; ++step) {
      if (step == stretch_end_) enter_stretch();
      const auto factor = [&](int i) { return x_.at(distances_[i], step); };
      if constexpr (lists < height) {
        sums.add_grouped(values.take(), first_lanes_, factor);
      } else if (is_band_) {
        sums.add_contiguous(values.take(), factor(0));
      } else {
        sums.add_gathered(values.take(), factor);
      }
    }
    cpu::prefetch_outer(x_.at(distances_[0], first + steps + x_ahead));
  }

 private:
  WINDROW_INLINE void enter_stretch() {
    for (int i = 0; i < lists; ++i) {
      distances_[i] = x_.distance(offsets_.base, offsets_.at(stretch_ + places_[i]));
    }
    is_band_ = lists == height;
    for (int i = 1; i < lists && is_band_; ++i)
      is_band_ = distances_[i] - distances_[i - 1] == sizeof(N);
    cpu::prefetch_outer(stretch_ + offsets_ahead);
    stretch_ += offsets_.stride;
    stretch_end_ += offsets_.stretch;
  }

  Factors<N> x_;
  PartOffsets offsets_;
  const std::uint8_t* stretch_;
  std::int64_t stretch_end_ = 0;
  bool is_band_ = false;  ///< Each lane has the column after that of the lane before.
  int places_[lists];
  int first_lanes_[lists];
  std::int64_t distances_[lists]{};
};

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

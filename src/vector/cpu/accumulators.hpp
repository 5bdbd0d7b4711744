#pragma once

#include <cstdint>
#include <type_traits>

#include "vector/cpu/tile.hpp"
#include "vector/work.hpp"

namespace windrow::vector {

/// The elements of a CpuTile in a reduction. Longer ones save arithmetic, but lose bandwidth.
inline constexpr int reduce_step = 2 * accumulators;

/// The accumulators of one item. A Sum with several fields has each in an array of its own, since
/// that is how vector instructions want them.
template <class Sum>
class Accumulators {
  using Word = std::conditional_t<alignof(Sum) == sizeof(double), double, float>;
  static constexpr int word_bytes = sizeof(Word);
  static constexpr int words = sizeof(Sum) / word_bytes;
  struct Fields {
    Word word[words];
  };

 public:
  WINDROW_INLINE void clear(Sum none) {
    for (int lane = 0; lane < accumulators; ++lane) set(lane, none);
  }

  /// `at` is a multiple of the size.
  template <int size, class Step>
  WINDROW_INLINE void add(const CpuTile<size>& /*tile*/, std::int64_t at, const Step& step) {
    const auto first = static_cast<int>(at & (accumulators - size));
    WINDROW_ELEMENTWISE
#pragma GCC unroll 1
    for (int e = 0; e < size; ++e) set(first + e, step(e, get(first + e)));
  }

  template <class Step>
  WINDROW_INLINE void add(const CpuTile<reduce_step>& /*tile*/, std::int64_t /*at*/,
                          const Step& step) {
    WINDROW_ELEMENTWISE
    for (int lane = 0; lane < accumulators; ++lane) {
      Sum sum = get(lane);
      for (int e = 0; e < reduce_step; e += accumulators) sum = step(e + lane, sum);
      set(lane, sum);
    }
  }

  template <int half = accumulators / 2>
  WINDROW_INLINE Sum total() {
    // Unrolled, it would get no vector instructions.
#pragma GCC unroll 1
    for (int lane = 0; lane < half; ++lane) set(lane, get(lane) + get(lane + half));
    if constexpr (half > 1) return total<half / 2>();
    return get(0);
  }

 private:
  WINDROW_INLINE Sum get(int lane) const {
    Fields fields;
    for (int i = 0; i < words; ++i) fields.word[i] = field_[i][lane];
    return same_bits<Sum>(fields);
  }

  WINDROW_INLINE void set(int lane, Sum sum) {
    const auto fields = same_bits<Fields>(sum);
    for (int i = 0; i < words; ++i) field_[i][lane] = fields.word[i];
  }

  alignas(cpu::cache_line) Word field_[words][accumulators];
};

}  // namespace windrow::vector

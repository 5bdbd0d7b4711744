// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_SPARSE_CPU_SLICE_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_SPARSE_CPU_SLICE_SUMS_INL
#undef WINDROW_SPARSE_CPU_SLICE_SUMS_INL
#else
#define WINDROW_SPARSE_CPU_SLICE_SUMS_INL
#endif

#include "cpu/lane_sums-inl.hpp"
#include "sparse/summation.hpp"
#include "sparse/views/slices.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Sums the rows of one of the caller's slices, eight neighbouring slots at a time. Those are eight
/// rows of a high slice, or several steps of one that is 1, 2 or 4 rows high.
template <class N>
class SliceSums {
  static constexpr int lanes = 8;
  using Sums = cpu::HWY_NAMESPACE::LaneSums<N, lanes>;

 public:
  SliceSums(const Slices& slices, const N* values, const N* x)
      : slices_(slices), values_(values), x_(x) {}

  /// Calls `finish(row in the slice, sum)` for the slots from `begin` to `end` of the slice.
  template <class Finish>
  WINDROW_INLINE void operator()(std::int64_t slice, std::int64_t begin, std::int64_t end,
                                 const Finish& finish) const {
    const int height = slices_.height;
    const std::int64_t first = slices_.offsets[slice];
    if (height == 1 && !slices_.row_lengths) return finish(0, sum_row(first + begin, first + end));

    const int rows = slices_.rows_in(slice);
    for (int row = 0; row < rows; row += lanes) {
      const int count = smaller(rows - row, lanes);
      // Row lengths give each row an end of its own, and vectors go only as far as the first.
      std::int64_t ends[lanes];
      std::int64_t common = end;
      for (int i = 0; i < count; ++i) {
        ends[i] = slices_.row_lengths
                      ? smaller(end, slices_.row_lengths[slice * height + row + i] * height)
                      : end;
        common = smaller(common, ends[i]);
      }

      N sums[lanes]{};
      std::int64_t done = begin;
      if (count == lanes) {
        done = sum_vectors(first + row, begin, common, height, sums);
      } else if (count == height && lanes % height == 0) {
        done = sum_vectors(first, begin, common, lanes, sums);
        for (int i = height; i < lanes; ++i)
          sums[i & (height - 1)] = sums[i & (height - 1)] + sums[i];
      }
      for (int i = 0; i < count; ++i) {
        const std::int64_t slot = first + row + i;
        finish(row + i, add_singly(sums[i], slot + done, slot + ends[i], height));
      }
    }
  }

 private:
  WINDROW_INLINE N sum_row(std::int64_t begin, std::int64_t end) const {
    prefetch(begin);
    if (end - begin < 2 * lanes) return add_singly(N{}, begin, end, 1);
    N sums[lanes];
    const std::int64_t done = sum_vectors(0, begin, end, lanes, sums);
    return add_singly(add_pairwise(sums, lanes), done, end, 1);
  }

  /// Sums whole strides from `begin`, and returns where it stopped.
  WINDROW_INLINE std::int64_t sum_vectors(std::int64_t first, std::int64_t begin, std::int64_t end,
                                          int stride, N* out) const {
    return slices_.columns.words_each == 1 ? sum_vectors<1>(first, begin, end, stride, out)
                                           : sum_vectors<2>(first, begin, end, stride, out);
  }

  template <int words_each>
  WINDROW_INLINE std::int64_t sum_vectors(std::int64_t first, std::int64_t begin, std::int64_t end,
                                          int stride, N* out) const {
    const int base = slices_.columns.base;
    Sums sums(false);
    for (; begin + stride <= end; begin += stride) {
      const std::int64_t slot = first + begin;
      prefetch(slot);
      const Columns::Word* words = slices_.columns.words + slot * words_each;
      std::int32_t signs = 0;
      for (int i = 0; i < lanes; ++i) signs |= words[i * words_each];
      if (signs >= 0) {
        sums.add_gathered(values_ + slot,
                          [&](int i) { return x_ + (words[i * words_each] - base); });
        continue;
      }
      // The caller's padding may hold any value, so that is masked too.
      N masked[lanes];
      const N* const value_or_zero[] = {values_ + slot, zeros};
      const N* const x_or_zero[] = {x_, zeros};
      for (int i = 0; i < lanes; ++i) masked[i] = value_or_zero[words[i * words_each] < 0][i];
      sums.add_gathered(masked, [&](int i) {
        const std::int32_t column = words[i * words_each] - base;
        return x_or_zero[column < 0] + larger(column, 0);
      });
    }
    sums.store(out);
    return begin;
  }

  WINDROW_INLINE N add_singly(N sum, std::int64_t slot, std::int64_t end, int stride) const {
    for (; slot < end; slot += stride) {
      const std::int32_t column = slices_.columns[slot];
      if (column >= 0) sum = fused(values_[slot], x_[column], sum);
    }
    return sum;
  }

  WINDROW_INLINE void prefetch(std::int64_t slot) const {
    constexpr int distance = 512;
    __builtin_prefetch(slices_.columns.words + (slot + distance) * slices_.columns.words_each);
    __builtin_prefetch(values_ + slot + distance);
  }

  static constexpr N zeros[lanes]{};

  Slices slices_;
  const N* values_;
  const N* x_;
};

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

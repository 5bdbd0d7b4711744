// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_SPARSE_CPU_SLICE_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_SPARSE_CPU_SLICE_SUMS_INL
#undef WINDROW_SPARSE_CPU_SLICE_SUMS_INL
#else
#define WINDROW_SPARSE_CPU_SLICE_SUMS_INL
#endif

#include <utility>

#include "cpu/lane_sums-inl.hpp"

#include "cpu/streaming.hpp"
#include "views/product.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Sums the rows of one of the caller's slices, eight neighbouring slots at a time. Those are eight
/// rows of a high slice, or several steps of one that is 1, 2 or 4 rows high. Short rows of CSR are
/// summed without vectors.
template <class N, int words_each>
class SliceSums {
  static constexpr int lanes = csr_lanes;
  static constexpr int most_ahead = 1 << 14;
  using Sums = cpu::HWY_NAMESPACE::LaneSums<N, lanes>;

 public:
  SliceSums(const Slices& slices, const N* values, const N* x)
      : slices_(slices), values_(values), x_(x) {}

  /// Calls `finish(row in the slice, sum)` for slots `begin` to `end` of the slice that starts at
  /// slot `first`. `is_csr` promises a height of 1, and no padding or row lengths.
  template <bool is_csr, class Finish>
  WINDROW_INLINE void sum(std::int64_t slice, std::int64_t first, std::int64_t begin,
                          std::int64_t end, const Finish& finish) const {
    if constexpr (is_csr) return finish(0, sum_row(first + begin, first + end));
    const int rows = slices_.rows_in(slice);
    // Passes over a slice skip through it, so they prefetch the next one in the order of memory.
    std::int64_t in_order = first + smaller(end, begin + most_ahead);
    for (int row = 0; row < rows; row += lanes) {
      N sums[lanes]{};
      if (rows - row >= lanes && !slices_.row_lengths) {
        sum_vectors(first + row, begin, end, slices_.height, in_order, sums);
        for (int i = 0; i < lanes; ++i) finish(row + i, sums[i]);
        continue;
      }
      const int count = smaller(rows - row, lanes);
      sum_ragged(slice * slices_.height + row, count, first + row, begin, end, in_order, sums);
      for (int i = 0; i < count; ++i) finish(row + i, sums[i]);
    }
  }

 private:
  /// Fewer than eight rows, or rows with lengths. Vectors go as far as the shortest.
  WINDROW_INLINE void sum_ragged(std::int64_t row, int count, std::int64_t first,
                                 std::int64_t begin, std::int64_t end, std::int64_t& in_order,
                                 N* sums) const {
    const int height = slices_.height;
    std::int64_t ends[lanes];
    std::int64_t common = end;
    for (int i = 0; i < count; ++i) {
      ends[i] = slices_.row_lengths ? smaller(end, slices_.row_lengths[row + i] * height) : end;
      common = smaller(common, ends[i]);
    }
    std::int64_t done = begin;
    if (count == lanes) {
      done = sum_vectors(first, begin, common, height, in_order, sums);
    } else if (count == height && (height & (height - 1)) == 0) {
      done = sum_vectors(first, begin, common, lanes, in_order, sums);
      for (int i = height; i < lanes; ++i)
        sums[i & (height - 1)] = sums[i & (height - 1)] + sums[i];
    }
    for (int i = 0; i < count; ++i) {
      sums[i] = add_singly(sums[i], first + i + done, first + i + ends[i], height);
    }
  }

  WINDROW_INLINE N sum_row(std::int64_t begin, std::int64_t end) const {
    if (end - begin < long_csr_row) {
      if (is_large_) prefetch(begin, 2 * lanes);
      return sum_short_row(begin, end);
    }
    Sums sums(false);
    for (; begin + lanes <= end; begin += lanes) {
      prefetch(begin, lanes);
      sums.add_gathered(values_ + begin, [&](int i) { return factor(stored_column(begin + i)); });
    }
    return sum_short_row(begin, end) + sums.total();
  }

  /// In one loop, so that the processor can misjudge the row's length only once.
  WINDROW_INLINE N sum_short_row(std::int64_t begin, std::int64_t end) const {
    N even{};
    N odd{};
    for (std::int64_t slot = begin; slot < end; slot += 2) {
      even = fused(values_[slot], *factor(stored_column(slot)), even);
      if (slot + 1 == end) break;
      odd = fused(values_[slot + 1], *factor(stored_column(slot + 1)), odd);
    }
    return even + odd;
  }

  /// Sums whole strides from `begin`, and returns where it stopped.
  WINDROW_INLINE std::int64_t sum_vectors(std::int64_t first, std::int64_t begin, std::int64_t end,
                                          int stride, std::int64_t& in_order, N* out) const {
    Sums sums(false);
    for (; begin + stride <= end; begin += stride) {
      const std::int64_t slot = first + begin;
      if (is_large_) prefetch(std::exchange(in_order, in_order + lanes), lanes);
      std::int64_t signs = 0;
      for (int i = 0; i < lanes; ++i) signs |= stored_column(slot + i);
      if (signs >= 0) {
        sums.add_gathered(values_ + slot, [&](int i) { return factor(stored_column(slot + i)); });
        continue;
      }
      // The caller's padding may hold any value, so that is masked too.
      const N* const value_or_zero[] = {values_ + slot, zeros};
      const N* const x_or_zero[] = {x_, zeros};
      sums.add_both_gathered([&](int i) { return value_or_zero[stored_column(slot + i) < 0] + i; },
                             [&](int i) {
                               const std::int64_t column =
                                   stored_column(slot + i) - slices_.columns.base;
                               return x_or_zero[column < 0] + larger<std::int64_t>(column, 0);
                             });
    }
    sums.store(out);
    return begin;
  }

  WINDROW_INLINE N add_singly(N sum, std::int64_t slot, std::int64_t end, int stride) const {
    for (; slot < end; slot += stride) {
      const std::int64_t column = stored_column(slot);
      if (column >= 0) sum = fused(values_[slot], *factor(column), sum);
    }
    return sum;
  }

  WINDROW_INLINE std::int64_t stored_column(std::int64_t slot) const {
    return slices_.columns.words[slot * words_each];
  }

  /// Added as integers, so that the base is taken off x once, and not off every column.
  WINDROW_INLINE const N* factor(std::int64_t stored) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const N*>(origin_ + stored * sizeof(N));
  }

  WINDROW_INLINE void prefetch(std::int64_t slot, int count) const {
    constexpr int distance = 1024;
    cpu::prefetch_outer(slices_.columns.words + (slot + distance) * words_each);
    cpu::prefetch_outer(values_ + slot + distance, count * sizeof(N));
  }

  static constexpr N zeros[lanes]{};

  Slices slices_;
  const N* values_;
  const N* x_;
  bool is_large_ = slices_.slots > (1 << 21);  ///< For the caches.
  std::uintptr_t origin_ = reinterpret_cast<std::uintptr_t>(x_) - slices_.columns.base * sizeof(N);
};

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

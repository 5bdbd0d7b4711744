// In a slice of blocks that are two rows high or more, neighbouring lanes share a list of columns.
// A number of x is then broadcast to them all, where otherwise each lane would gather its own.

// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_SPARSE_CPU_SHARED_LISTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_SPARSE_CPU_SHARED_LISTS_INL
#undef WINDROW_SPARSE_CPU_SHARED_LISTS_INL
#else
#define WINDROW_SPARSE_CPU_SHARED_LISTS_INL
#endif

#include <cstdint>

#include "cpu/lane_sums-inl.hpp"
#include "cpu/lanes.hpp"
#include "cpu/streaming.hpp"
#include "sparse/cpu_block_columns.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

/// Walks a slice without padding, each half of which has at most `lists` lists: 1 or 2.
template <class N, int lists>
class SharedListCursor {
  static constexpr int half = cpu_slice_height / 2;
  using Sums = cpu::HWY_NAMESPACE::LaneSums<N, half>;

  static constexpr int values_distance = 1024 / sizeof(N);
  static constexpr int columns_distance = 128;
  static constexpr int x_distance = 32;

 public:
  WINDROW_INLINE SharedListCursor(const LayoutView& layout, std::int64_t slice, const N* values,
                                  bool conjugate)
      : blocks_(layout, slice),
        values_(values + layout.offsets[slice]),
        zero_(conjugate),
        halves_{half_of(0), half_of(1)} {}

  WINDROW_INLINE void enter(std::int64_t block) {
    const std::int32_t* listed = blocks_.lists_at(block);
    for (Half& each : halves_) {
      each.first_listed = listed[each.first_list];
      each.last_listed = listed[each.last_list];
    }
  }

  WINDROW_INLINE void add(std::int64_t step, const N* x) {
    const N* values = values_ + step * cpu_slice_height;
    cpu::prefetch(values + values_distance, cpu_slice_height * sizeof(N));
    for (Half& each : halves_) {
      const N* first = x + step + each.first_listed;
      if constexpr (lists == 1) {
        each.sums.add_scaled(values, first);
      } else {
        each.sums.add_scaled(values, each.split, first, x + step + each.last_listed);
      }
      values += half;
    }
  }

  WINDROW_INLINE void end_run(N* out) {
    for (int h = 0; h < 2; ++h) {
      halves_[h].sums.store(out + h * half);
      halves_[h].sums = zero_;
    }
  }

  /// For the slices to come. In a banded matrix, the last column is where x is first read.
  WINDROW_INLINE void prefetch(std::int64_t block, const N* x) const {
    cpu::prefetch(blocks_.lists_at(block) + columns_distance, 2 * cpu::cache_line);
    __builtin_prefetch(x + halves_[1].first_listed + x_distance);
  }

 private:
  struct Half {
    int first_list;
    int last_list;
    int split;  ///< The lanes that have the first list.
    Sums sums;
    std::int64_t first_listed = 0;
    std::int64_t last_listed = 0;
  };

  WINDROW_INLINE Half half_of(int which) const {
    return {blocks_.list_of(which * half), blocks_.list_of(which * half + half - 1),
            blocks_.lanes_of_first_list(which), zero_};
  }

  SliceBlocks blocks_;
  const N* values_;
  Sums zero_;
  Half halves_[2];
};

/// Sums the rows of two slices of one width, step by step together. A core reads two streams faster
/// than one.
template <int lists, class N>
WINDROW_INLINE void sum_two_slices(const LayoutView& layout, const N* values, const N* x,
                                   bool conjugate, const std::int64_t (&slices)[2], int width,
                                   cpu::Lanes<N, cpu_slice_height> (&totals)[2]) {
  SharedListCursor<N, lists> first(layout, slices[0], values, conjugate);
  SharedListCursor<N, lists> second(layout, slices[1], values, conjugate);
  cpu::Lanes<N, cpu_slice_height> runs[2][widest_possible_slice / run_length];
  int count = 0;
  std::int64_t block = 0;
  for (std::int64_t step = 0, block_end = 0; step < width; ++count) {
    for (const auto end = smaller<std::int64_t>(step + run_length, width); step < end; ++step) {
      if (step == block_end) {
        first.enter(block);
        second.enter(block++);
        block_end += layout.block_cols;
      }
      first.add(step, x);
      second.add(step, x);
    }
    first.end_run(runs[0][count].lane);
    second.end_run(runs[1][count].lane);
    first.prefetch(block, x + width);
    second.prefetch(block, x + width);
  }
  for (int i = 0; i < 2; ++i) totals[i] = add_pairwise(runs[i], count);
}

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

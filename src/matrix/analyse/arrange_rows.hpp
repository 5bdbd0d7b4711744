#pragma once

// Decides which rows are long and in what order the others are dealt to slices.

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "csr/sort_pattern.hpp"
#include "device/device_state.hpp"
#include "matrix/layout/layout.hpp"
#include "matrix/layout/layout_tuning.hpp"

namespace windrow::sparse {

/// The rows sorted by falling length in windows, without the long ones, which sort first.
struct SortedRows {
  std::int64_t rows;
  int window;
  int long_row;
  const std::uint16_t* lengths;
  const std::uint16_t* by_length;

  /// The row that comes to `position`, counted in its window, or `no_row`.
  WINDROW_INLINE std::uint16_t row_in_window(std::int64_t position) const {
    const std::int64_t first = position & -window;
    const std::int64_t size = smaller<std::int64_t>(window, rows - first);
    const auto is_long = [&](std::int64_t i) {
      return lengths[first + by_length[first + i]] > long_row;
    };
    const std::int64_t rank = position - first + (is_long(0) ? partition_point(size, is_long) : 0);
    return rank < size ? by_length[first + rank] : no_row;
  }

  WINDROW_INLINE int length_at(std::int64_t position) const {
    const std::uint16_t row = row_in_window(position);
    return row == no_row ? 0 : lengths[(position & -window) + row];
  }
};

struct Arrangement {
  int window = 0;  ///< 0 for natural order, which has no long rows and no `order`.
  int long_row = widest_possible_slice;
  Array<std::uint16_t> order;
};

WINDROW_INLINE std::int64_t runs_in(std::int64_t length) { return divide_up(length, run_length); }

template <class Executor>
std::int64_t natural_slots(const Executor& exec, const Array<std::uint16_t>& lengths, int height) {
  const std::int64_t rows = lengths.size();
  return height * exec.sum(divide_up(rows, height), [=, length = lengths.data()] WINDROW_LAMBDA(
                                                        std::int64_t slice) {
    int width = 0;
    for (std::int64_t row = slice * height; row < smaller(rows, (slice + 1) * height); ++row) {
      width = larger<int>(width, length[row]);
    }
    return width;
  });
}

template <class Executor>
std::int64_t sorted_slots(const Executor& exec, const SortedRows& sorted, int height) {
  return height * exec.sum(divide_up(sorted.rows, height), [=] WINDROW_LAMBDA(std::int64_t slice) {
    return sorted.length_at(slice * height);
  });
}

struct LongRowChoice {
  int long_row;
  std::int64_t cost;  ///< Of the rows that are longer.
};

template <class Executor>
std::vector<LongRowChoice> price_long_rows(const Executor& exec, const SortedPattern& pattern,
                                           const Layout& layout, LayoutTarget target) {
  const std::int64_t longest_row = layout.longest_row;
  const std::optional<int> forced = state_of(exec.device()).tuning.long_row;
  const int widest = choose_widest_slice(pattern.rows, pattern.entries, target.resident_threads);
  const int height = target.height;
  std::vector<LongRowChoice> choices;
  for (const int limit : long_row_choices) {
    if (limit > widest || (!choices.empty() && (forced || longest_row <= limit))) continue;
    const int long_row = forced.value_or(limit);
    const int per_piece = piece_cost(height);
    const auto cost_of_row =
        [=, offsets = pattern.row_offsets.reader()] WINDROW_LAMBDA(std::int64_t row) {
          const std::int64_t length = offsets[row + 1] - offsets[row];
          const std::int64_t runs = length > long_row ? runs_in(length) : 0;
          return runs == 0 ? 0 : runs * run_length + divide_up(runs, height) * per_piece;
        };
    choices.push_back({long_row, longest_row > long_row ? exec.sum(pattern.rows, cost_of_row) : 0});
  }
  return choices;
}

/// Lengths are capped, since all rows too long for any slice are alike here.
inline constexpr int length_cap = widest_possible_slice + 1;

template <class Executor>
Array<std::uint16_t> capped_lengths(const Executor& exec, const SortedPattern& pattern) {
  Array<std::uint16_t> lengths(exec.device(), pattern.rows, uninitialized);
  exec.for_each(pattern.rows, [offsets = pattern.row_offsets.reader(),
                               out = lengths.data()] WINDROW_LAMBDA(std::int64_t row) {
    out[row] = smaller<std::int64_t>(offsets[row + 1] - offsets[row], length_cap);
  });
  return lengths;
}

/// Tries ever larger windows, each with every limit on a row's length, until the price of a larger
/// window is more than all the padding that is left.
template <class Executor>
Arrangement arrange_rows(const Executor& exec, const SortedPattern& pattern, const Layout& layout,
                         LayoutTarget target, bool is_irregular) {
  if (pattern.rows == 0) return {};
  const int height = target.height;
  std::optional<int> forced = state_of(exec.device()).tuning.window;
  if (!forced && is_irregular && !search_pays(pattern.entries, target)) forced = usual_window;
  const Array<std::uint16_t> lengths = capped_lengths(exec, pattern);
  const std::vector<LongRowChoice> limits = price_long_rows(exec, pattern, layout, target);
  const std::int64_t longest_row = layout.longest_row;
  const bool with_reuse = reuses_x(layout, target);
  const auto entries = static_cast<double>(pattern.entries);

  Arrangement best;
  Array<std::uint16_t> best_by_length;
  double best_cost = std::numeric_limits<double>::infinity();
  if (longest_row <= limits.front().long_row && forced.value_or(1) == 1) {
    if (forced) return best;
    best_cost = static_cast<double>(natural_slots(exec, lengths, height));
  }

  for (const WindowChoice& choice : window_choices) {
    const double sorting_cost =
        (with_reuse ? choice.cost_with_reuse : choice.locality_cost) * entries +
        order_cost_per_row * static_cast<double>(pattern.rows);
    if (best_cost <= entries + sorting_cost) break;
    const int window = larger(height, forced.value_or(choice.rows));
    // Sorting inside a slice saves nothing, unless it takes rows out.
    if (window == height && longest_row <= limits.back().long_row && !forced) continue;

    Array<std::uint16_t> by_length = exec.sort_in_windows(lengths, length_cap, window);
    for (const auto& [long_row, long_cost] : limits) {
      const SortedRows sorted{pattern.rows, window, long_row, lengths.data(), by_length.data()};
      const double cost =
          sorting_cost + static_cast<double>(sorted_slots(exec, sorted, height) + long_cost);
      if (cost < best_cost) {
        best_cost = cost;
        best.window = window;
        best.long_row = long_row;
      }
    }
    if (best.window == window) best_by_length = std::move(by_length);
    if (forced) break;
  }

  if (best.window != 0) {
    const SortedRows sorted{pattern.rows, best.window, best.long_row, lengths.data(),
                            best_by_length.data()};
    best.order = {exec.device(), divide_up(pattern.rows, height) * height, uninitialized};
    exec.for_each(best.order.size(), [=, out = best.order.data()] WINDROW_LAMBDA(std::int64_t i) {
      out[i] = sorted.row_in_window(i);
    });
  }
  return best;
}

}  // namespace windrow::sparse

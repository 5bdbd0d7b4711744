// Each row that a greedy pass leaves over gets its column by Dijkstra's method, along the cheapest
// path that alternates between free and chosen entries. The costs are integers, so ties are exact.

#include "csr/matching.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace windrow::sparse {
namespace {

class Matcher {
 public:
  Matcher(const PatternRows& A, std::span<const std::int32_t> costs)
      : A_(A),
        costs_(costs),
        found_{std::vector<std::int32_t>(A.rows, none), std::vector<std::int64_t>(A.rows),
               std::vector<std::int64_t>(A.rows, far)},
        column_of_row_(A.rows, none),
        distances_(A.rows, far),
        reached_from_(A.rows) {}

  Matching run() && {
    set_first_prices();
    for (const bool wants_diagonal : {true, false}) {
      for (std::int32_t row = 0; row < A_.rows; ++row) match_for_free(row, wants_diagonal);
    }
    for (std::int32_t row = 0; row < A_.rows; ++row) {
      if (column_of_row_[row] == none) search_from(row);
    }
    for (std::int32_t row = 0, column = 0; row < A_.rows; ++row) {
      if (column_of_row_[row] != none) continue;
      while (found_.row_of_column[column] != none) ++column;
      found_.row_of_column[column] = row;
    }
    return std::move(found_);
  }

 private:
  static constexpr std::int32_t none = -1;
  static constexpr std::int64_t far = std::numeric_limits<std::int64_t>::max() / 2;

  std::int64_t slack(std::int32_t row, std::int64_t entry) const {
    if (costs_[entry] == unmatchable) return far;
    return costs_[entry] - found_.row_prices[row] - found_.column_prices[A_.columns[entry]];
  }

  void set_first_prices() {
    for (std::int32_t row = 0; row < A_.rows; ++row) {
      std::int32_t least = unmatchable;
      for (std::int64_t entry = A_.begin(row); entry < A_.end(row); ++entry)
        least = std::min(least, costs_[entry]);
      found_.row_prices[row] = least == unmatchable ? 0 : least;
      for (std::int64_t entry = A_.begin(row); entry < A_.end(row); ++entry) {
        std::int64_t& price = found_.column_prices[A_.columns[entry]];
        if (costs_[entry] != unmatchable)
          price = std::min<std::int64_t>(price, costs_[entry] - least);
      }
    }
    std::ranges::replace(found_.column_prices, far, 0);
  }

  void match_for_free(std::int32_t row, bool wants_diagonal) {
    for (std::int64_t entry = A_.begin(row); column_of_row_[row] == none && entry < A_.end(row);
         ++entry) {
      const std::int32_t column = A_.columns[entry];
      if ((wants_diagonal && column != row) || found_.row_of_column[column] != none ||
          slack(row, entry) != 0)
        continue;
      column_of_row_[row] = column;
      found_.row_of_column[column] = row;
    }
  }

  void search_from(std::int32_t start) {
    reached_.clear();
    heap_.clear();
    std::int32_t end = none;  // The nearest free column so far.
    std::int64_t length = far;
    std::int32_t row = start;
    for (std::int64_t distance = 0; distance < length;) {
      for (std::int64_t entry = A_.begin(row); entry < A_.end(row); ++entry) {
        const std::int32_t column = A_.columns[entry];
        const std::int64_t through = distance + slack(row, entry);
        if (through >= std::min(length, distances_[column])) continue;
        if (distances_[column] == far) reached_.push_back(column);
        distances_[column] = through;
        reached_from_[column] = row;
        if (found_.row_of_column[column] == none) {
          end = column;
          length = through;
        } else {
          heap_.emplace_back(through, column);
          std::ranges::push_heap(heap_, std::greater());
        }
      }
      const auto [nearest, column] = pop_nearest();
      distance = nearest;
      if (column != none) row = found_.row_of_column[column];
    }
    if (end != none) return augment(start, end, length);
    // No later path can leave these columns either, so none need enter them.
    for (const std::int32_t column : reached_) distances_[column] = -far;
  }

  std::pair<std::int64_t, std::int32_t> pop_nearest() {
    while (!heap_.empty()) {
      std::ranges::pop_heap(heap_, std::greater());
      const auto nearest = heap_.back();
      heap_.pop_back();
      if (nearest.first == distances_[nearest.second]) return nearest;
    }
    return {far, none};
  }

  void augment(std::int32_t start, std::int32_t end, std::int64_t length) {
    found_.row_prices[start] += length;
    for (const std::int32_t column : reached_) {
      const std::int64_t gain = length - std::exchange(distances_[column], far);
      if (gain <= 0) continue;
      found_.column_prices[column] -= gain;
      found_.row_prices[found_.row_of_column[column]] += gain;
    }
    for (std::int32_t column = end; column != none;) {
      const std::int32_t row = reached_from_[column];
      found_.row_of_column[column] = row;
      column = std::exchange(column_of_row_[row], column);
    }
  }

  PatternRows A_;
  std::span<const std::int32_t> costs_;
  Matching found_;
  std::vector<std::int32_t> column_of_row_;
  // Of the columns, in one search.
  std::vector<std::int64_t> distances_;
  std::vector<std::int32_t> reached_from_;
  std::vector<std::int32_t> reached_;
  std::vector<std::pair<std::int64_t, std::int32_t>> heap_;
};

}  // namespace

Matching cheapest_matching(const PatternRows& A, std::span<const std::int32_t> costs) {
  return Matcher(A, costs).run();
}

}  // namespace windrow::sparse

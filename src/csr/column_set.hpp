#pragma once

// The distinct columns of one row, which a team gathers in its scratch memory. A thread has room
// for a mark on every column. A GPU's team has a small hash table, which a row may outgrow.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/portable.hpp"

namespace windrow::sparse {

template <class Team>
class MarkedColumns {
 public:
  static std::int64_t bytes_for(std::int64_t capacity) { return (2 * capacity + 1) * 4; }

  /// For columns below `capacity`.
  MarkedColumns(const Team& team, std::int64_t capacity)
      : marks_(team.template scratch<std::int32_t>()), list_(marks_ + capacity) {
    std::fill_n(marks_, capacity, mark_);
  }

  void clear() {
    ++mark_;
    size_ = 0;
  }
  void insert(std::int32_t column) { insert(&column, 1, &column + 1); }

  /// Short lists are first joined, by copies of a fixed length. A loop for each would end at a
  /// place that a CPU cannot predict. What lies before `readable` may be read.
  void insert(const std::int32_t* columns, int count, const std::int32_t* readable) {
    if (count > short_list || readable - columns < short_list) return mark(columns, count);
    std::memcpy(waiting_ + waiting_count_, columns, short_list * sizeof(*columns));
    waiting_count_ += count;
    if (waiting_count_ > most_waiting) mark(waiting_, std::exchange(waiting_count_, 0));
  }

  std::int64_t size() {
    mark(waiting_, std::exchange(waiting_count_, 0));
    return size_;
  }
  std::int32_t* list() const { return list_; }

 private:
  static constexpr int short_list = 8;
  static constexpr int most_waiting = 256;

  void mark(const std::int32_t* columns, std::int64_t count) {
    const std::int32_t own = mark_;
    for (int i = 0; i < count; ++i) {
      const std::int32_t column = columns[i];
      list_[size_] = column;
      size_ += std::exchange(marks_[column], own) != own ? 1 : 0;
    }
  }

  std::int32_t waiting_[most_waiting + short_list];
  std::int64_t waiting_count_ = 0;
  std::int32_t* marks_;
  std::int32_t* list_;
  std::int32_t mark_ = 0;
  std::int64_t size_ = 0;
};

template <class Team>
class HashedColumns {
 public:
  static std::int64_t bytes_for(std::int64_t capacity) { return (3 * capacity + 1) * 4; }

  /// For up to `capacity` columns, which is a power of two.
  WINDROW_HERE HashedColumns(const Team& team, std::int64_t capacity)
      : team_(team),
        size_(team.template scratch<int>()),
        capacity_(static_cast<std::uint32_t>(capacity)) {}

  WINDROW_HERE void clear() {
    team_.sync();
    for (std::uint32_t slot = team_.lane(); slot < 2 * capacity_; slot += team_.lanes())
      slots()[slot] = empty;
    if (team_.lane() == 0) *size_ = 0;
    team_.sync();
  }

  WINDROW_HERE void insert(std::int32_t column) {
    const std::uint32_t mask = 2 * capacity_ - 1;
    const std::uint32_t start = static_cast<std::uint32_t>(
        std::uint64_t{static_cast<std::uint32_t>(column) * 0x9E3779B1U} * (mask + 1) >> 32);
    for (std::uint32_t tries = 0; tries <= capacity_; ++tries) {
      // A row that has too many fills the table, and would make each search long.
      if (tries % 8 == 7 &&
          static_cast<std::uint32_t>(team_.replace_if(size_, empty, empty)) > capacity_)
        return;
      const int before = team_.replace_if(slots() + ((start + tries) & mask), empty, column);
      if (before == column) return;
      if (before != empty) continue;
      const std::uint32_t place = team_.add_one(size_);
      if (place < capacity_) list()[place] = column;
      return;
    }
  }

  WINDROW_HERE void insert(const std::int32_t* columns, int count,
                           const std::int32_t* /*readable*/) {
    for (int i = 0; i < count; ++i) insert(columns[i]);
  }

  /// After a `sync`. Above the capacity, it only says that there are too many.
  WINDROW_HERE std::int64_t size() const { return *size_; }
  WINDROW_HERE std::int32_t* list() const { return size_ + 1; }

 private:
  static constexpr int empty = -1;

  WINDROW_HERE int* slots() const { return list() + capacity_; }

  const Team& team_;
  int* size_;
  std::uint32_t capacity_;
};

template <class Team>
using ColumnSet = std::conditional_t<Team::is_thread, MarkedColumns<Team>, HashedColumns<Team>>;

}  // namespace windrow::sparse

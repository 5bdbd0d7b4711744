#pragma once

// The distinct columns of one row, which a team gathers in its scratch memory. A thread has room
// for a mark on every column. A GPU's team has a small hash table, which a row may outgrow.

#include <algorithm>
#include <cstdint>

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
  void insert(std::int32_t column) {
    list_[size_] = column;
    size_ += marks_[column] != mark_ ? 1 : 0;
    marks_[column] = mark_;
  }
  std::int64_t size() const { return size_; }
  std::int32_t* list() const { return list_; }

 private:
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

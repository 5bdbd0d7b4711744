#pragma once

#include <cstddef>
#include <cstdint>

#include "core/portable.hpp"
#include "device/device_state.hpp"

namespace windrow::vector {

/// Pointers or coefficients. Up to `capacity` travel among the kernel's arguments.
template <class Entry, int capacity>
struct Table {
  const Entry* elsewhere;
  Entry at_hand[capacity];

  WINDROW_INLINE Entry operator[](int i) const {
    if (elsewhere != nullptr) return elsewhere[i];
    return at_hand[i];
  }
};

/// Arguments have room for 16 vectors in a list, and for 16 × 4 or 8 × 8 in a grid.
template <class Entry>
using ListTable = Table<Entry, 16>;
template <class Entry>
using GridTable = Table<Entry, 64>;

/// Fills the tables of one operation, and uploads those that do not fit.
class TableWriter {
 public:
  /// The tables have at most `entries` in all.
  TableWriter(const Device& device, std::int64_t entries)
      : state_(state_of(device)), entries_(static_cast<std::size_t>(entries)) {}

  template <class Entry, int capacity, class Function>
  void fill(Table<Entry, capacity>& table, int count, const Function& entry_at) {
    table.elsewhere = nullptr;
    if (count <= capacity) {
      for (int i = 0; i < count; ++i) table.at_hand[i] = entry_at(i);
      return;
    }
    constexpr std::size_t entry_bytes = sizeof(table.at_hand) / capacity;
    static_assert(entry_bytes <= widest_entry);
    auto* target = reinterpret_cast<Entry*>(state_.table_memory(entries_ * widest_entry) + used_);
    used_ += count * widest_entry;
    table.elsewhere = target;

    constexpr int per_upload = detail::DeviceState::most_upload_bytes / entry_bytes;
    for (int first = 0; first < count; first += per_upload) {
      Entry part[per_upload];
      const int size = smaller(per_upload, count - first);
      for (int i = 0; i < size; ++i) part[i] = entry_at(first + i);
      state_.upload(target + first, part, size * entry_bytes);
    }
  }

 private:
  static constexpr std::size_t widest_entry = 16;

  detail::DeviceState& state_;
  std::size_t entries_;
  std::size_t used_ = 0;
};

}  // namespace windrow::vector

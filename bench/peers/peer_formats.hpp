#pragma once

// The formats that a peer's user would convert to, built plainly on the host.

#include <algorithm>
#include <optional>
#include <vector>

#include "harness/problem.hpp"

namespace windrow::bench {

template <class T>
struct HostArrays {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> columns;
  std::vector<T> values;
};

/// A format that stores more than this many slots for each entry cannot beat CSR.
inline constexpr double most_slots_per_entry = 2;

template <class T>
std::optional<HostArrays<T>> host_sell(const Problem<T>& A, int height) {
  HostArrays<T> sell;
  for (std::int32_t first = 0; first < A.rows; first += height) {
    std::int64_t width = 0;
    for (std::int32_t row = first; row < std::min(first + height, A.rows); ++row) {
      width = std::max<std::int64_t>(width, A.offsets[row + 1] - A.offsets[row]);
    }
    const std::int64_t slots = sell.offsets.back() + width * height;
    if (static_cast<double>(slots) > most_slots_per_entry * A.entries()) return std::nullopt;
    sell.offsets.push_back(static_cast<std::int32_t>(slots));
  }
  sell.columns.assign(sell.offsets.back(), -1);
  sell.values.resize(sell.offsets.back());
#pragma omp parallel for
  for (std::int32_t row = 0; row < A.rows; ++row) {
    std::int64_t slot = sell.offsets[row / height] + row % height;
    for (std::int32_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e, slot += height) {
      sell.columns[slot] = A.columns[e];
      sell.values[slot] = A.values[e];
    }
  }
  return sell;
}

/// The block columns of BSR with `size` x `size` blocks, if those are nearly full.
template <class T>
std::optional<HostArrays<T>> host_bsr_pattern(const Problem<T>& A, int size) {
  if (A.rows % size != 0 || A.cols % size != 0) return std::nullopt;
  constexpr double most_fill = 1.5;  // Beyond it, BSR moves more bytes than CSR.
  HostArrays<T> bsr;
  std::vector<std::int32_t> found;
  for (std::int32_t first = 0; first < A.rows; first += size) {
    found.clear();
    for (std::int32_t row = first; row < first + size; ++row) {
      const auto merged = std::ssize(found);
      for (std::int32_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e) {
        found.push_back(A.columns[e] / size);
      }
      std::inplace_merge(found.begin(), found.begin() + merged, found.end());
      found.erase(std::unique(found.begin(), found.end()), found.end());
    }
    bsr.columns.insert(bsr.columns.end(), found.begin(), found.end());
    bsr.offsets.push_back(static_cast<std::int32_t>(bsr.columns.size()));
    // Judged once a twentieth has been seen, since most matrices have no blocks at all.
    const std::int64_t seen = A.offsets[first + size];
    if (seen * 20 >= A.entries() && 1.0 * bsr.offsets.back() * size * size > most_fill * seen) {
      return std::nullopt;
    }
  }
  return bsr;
}

template <class T>
void fill_bsr(const Problem<T>& A, int size, bool by_columns, HostArrays<T>& bsr) {
  bsr.values.assign(bsr.columns.size() * size * size, T{});
#pragma omp parallel for
  for (std::int32_t row = 0; row < A.rows; ++row) {
    std::int64_t block = bsr.offsets[row / size];
    for (std::int32_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e) {
      while (bsr.columns[block] != A.columns[e] / size) ++block;
      const int r = row % size;
      const int c = A.columns[e] % size;
      bsr.values[block * size * size + (by_columns ? c * size + r : r * size + c)] = A.values[e];
    }
  }
}

}  // namespace windrow::bench

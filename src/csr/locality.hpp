#pragma once

// How well the numbering of a matrix suits the caches. It is the same on every device, since a
// solver chooses by it.

#include <cstdint>

#include "csr/sort_pattern.hpp"

namespace windrow::sparse {

/// The share of entries that read a line of x which none of the 512 entries before them has read.
/// It counts as 0 for an x that the caches hold anyway.
template <class Executor>
double fresh_share_of(const Executor& exec, Indices columns, std::int64_t entries,
                      std::int64_t cols) {
  constexpr int cached_columns = 1 << 18;
  constexpr int remembered = 512;
  constexpr int line = 8;
  constexpr int samples = 2048;
  if (cols < cached_columns || entries < cached_columns) return 0;
  const auto is_fresh = [=] WINDROW_LAMBDA(std::int64_t i) {
    const std::int64_t entry = remembered + sample_of(entries - remembered, i, samples);
    const std::int64_t own = columns[entry] / line;
    bool was_read = false;
    for (int back = 1; back <= remembered; ++back) was_read |= columns[entry - back] / line == own;
    return !was_read;
  };
  return static_cast<double>(exec.sum(samples, is_fresh, remembered)) / samples;
}

/// What a mesh has at most in a banded numbering.
inline constexpr double fresh_share_if_banded = 0.1;

/// How many times faster a product gets when that share falls. It is fitted to tetrahedral meshes
/// in a mesher's, a random and a banded numbering, on an H200.
inline double expected_gain(double fresh_before, double fresh_after) {
  // Up to that share, the reads of x hide behind those of the matrix.
  const auto time_with = [](double share) {
    return 1 + 2.7 * larger(share - fresh_share_if_banded, 0.0);
  };
  return time_with(fresh_before) / time_with(fresh_after);
}

}  // namespace windrow::sparse

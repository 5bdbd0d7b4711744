#pragma once

// The sparsity patterns of the generated problems, and the means to build one in parallel.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <vector>

#include "cpu/threads.hpp"
#include "io/host_memory.hpp"

namespace windrow::io {

/// A square CSR matrix without values. Each row's columns are ascending and distinct.
struct Pattern {
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> columns;

  std::int64_t rows() const { return static_cast<std::int64_t>(offsets.size()) - 1; }
};

/// One row of a matrix whose pattern is known and whose values are to be set.
struct Row {
  std::int64_t index;
  std::int64_t length;
  const std::int32_t* columns;
  double* values;
  std::int64_t size;  ///< As in the name of the problem.
};

// Grids of n nodes a side, numbered with x running fastest.
Pattern five_point_pattern(std::int64_t n);
Pattern seven_point_pattern(std::int64_t n);
Pattern twenty_seven_point_pattern(std::int64_t n);
Pattern mesh_pattern(std::int64_t n);

/// Turns each entry into a full block of `unknowns` by `unknowns`.
Pattern with_unknowns(const Pattern& nodes, int unknowns);

Pattern rmat_pattern(std::int64_t scale);
Pattern routers_pattern(std::int64_t rows);
Pattern circuit_pattern(std::int64_t rows);

/// Calls `body(i)` for each i below `count`, in any order. The body must not throw.
template <class Body>
void parallel_for(std::int64_t count, const Body& body) {
  // Many small chunks even out rows of very different lengths.
  const std::int64_t chunk = 1 + count / 4096;
  std::atomic<std::int64_t> next = 0;
  cpu::run_team(Device::cpu().threads(), [&](cpu::Worker /*worker*/) {
    for (std::int64_t first = 0; (first = next.fetch_add(chunk)) < count;) {
      for (std::int64_t i = first; i < std::min(first + chunk, count); ++i) body(i);
    }
  });
}

/// `list_row(row, emit)` calls `emit(column)` for each column of a row, in ascending order. It runs
/// twice for each row, to count and to fill.
template <class ListRow>
Pattern build_pattern(std::int64_t rows, const ListRow& list_row) {
  Pattern pattern{zeros<std::int64_t>(rows + 1), {}};
  parallel_for(rows, [&](std::int64_t row) {
    std::int64_t length = 0;
    list_row(row, [&](std::int64_t /*column*/) { ++length; });
    pattern.offsets[row + 1] = length;
  });
  std::partial_sum(pattern.offsets.begin(), pattern.offsets.end(), pattern.offsets.begin());

  pattern.columns = zeros<std::int32_t>(pattern.offsets.back());
  parallel_for(rows, [&](std::int64_t row) {
    std::int32_t* next = pattern.columns.data() + pattern.offsets[row];
    list_row(row, [&](std::int64_t column) { *next++ = static_cast<std::int32_t>(column); });
  });
  return pattern;
}

}  // namespace windrow::io

#pragma once

// Finds the first wrong index where the arrays are, and brings only that one to the host.

#include <cstdint>
#include <type_traits>

#include "core/fail.hpp"
#include "csr/given_pattern.hpp"
#include "csr/setup.hpp"
#include "device/device_state.hpp"
#include "device/fetch_index.hpp"
#include "device/indices.hpp"
#include "exec/find_first.hpp"

namespace windrow::sparse {

/// Offsets start at `base`, never fall, and end after `entries` entries.
template <class Executor>
void check_offsets(const Executor& exec, const Argument& named, IndexView view, int base,
                   std::int64_t entries, const char* what = "entries") {
  if (view.size() == 0) return;
  const auto at = [&](std::int64_t i) {
    return join(named.name, "[", i, "] is ", fetch(exec.device(), view, i));
  };
  if (fetch(exec.device(), view, 0) != base) {
    fail(ErrorCode::invalid_matrix, named.operation, ": ", at(0), ", but base is ", base);
  }
  const Indices offsets(view);
  const std::int64_t last = view.size() - 1;
  const std::int64_t fall = find_first(
      exec, last, [=] WINDROW_LAMBDA(std::int64_t i) { return offsets[i + 1] < offsets[i]; });
  if (fall < last) {
    fail(ErrorCode::invalid_matrix, named.operation, ": the offsets fall: ", at(fall), ", but ",
         at(fall + 1));
  }
  if (fetch(exec.device(), view, last) != entries + base) {
    fail(ErrorCode::invalid_matrix, named.operation, ": ", at(last), ", but there are ", entries,
         " ", what, " and base is ", base);
  }
}

template <class Executor, class Index>
std::int64_t count_outside(const Executor& exec, const Index* indices, std::int64_t count, int base,
                           std::int64_t limit, int padding) {
  using Unsigned = std::make_unsigned_t<Index>;
  const auto first = static_cast<Unsigned>(base);
  const auto span = static_cast<Unsigned>(limit);
  return exec.sum(count, [=] WINDROW_LAMBDA(std::int64_t i) -> std::int64_t {
    return (indices[i] == padding ? first : static_cast<Unsigned>(indices[i])) - first >= span;
  });
}

/// True only if each index is one of the `limit` from `base` on, or is `padding`. Compilers
/// vectorise this, and not the search for the first index that is wrong.
template <class Executor>
bool are_in_range(const Executor& exec, IndexView view, int base, std::int64_t limit, int padding) {
  const auto outside = [&](const auto* indices) {
    return count_outside(exec, indices, view.size(), base, limit, padding);
  };
  if (view.index_bytes() == 8) return outside(static_cast<const std::int64_t*>(view.data())) == 0;
  return outside(static_cast<const std::int32_t*>(view.data())) == 0;
}

template <class Executor>
void check_range(const Executor& exec, const Argument& named, IndexView view, int base,
                 std::int64_t limit, const char* what) {
  if (are_in_range(exec, view, base, limit, /*padding=*/base)) return;
  const Indices indices(view, base);
  const std::int64_t wrong = find_first(exec, view.size(), [=] WINDROW_LAMBDA(std::int64_t i) {
    return indices[i] < 0 || indices[i] >= limit;
  });
  if (wrong < view.size()) {
    fail(ErrorCode::invalid_matrix, named.operation, ": ", named.name, "[", wrong, "] is ",
         fetch(exec.device(), view, wrong), ", but the matrix has ", limit, " ", what,
         ", counted from ", base);
  }
}

/// For a pattern whose arrays the executor can read.
template <class Executor>
void check_indices(const Executor& exec, const GivenPattern& given) {
  const bool in_blocks = given.format == GivenPattern::Format::bsr;
  if (given.format != GivenPattern::Format::coo) {
    check_offsets(exec, given.rows_argument(), given.of_rows, given.base, given.entries(),
                  in_blocks ? "blocks" : "entries");
  } else {
    check_range(exec, given.rows_argument(), given.of_rows, given.base, given.rows, "rows");
  }
  check_range(exec, given.columns_argument(), given.columns, given.base, given.listed_cols(),
              in_blocks ? "block columns" : "columns");
}

}  // namespace windrow::sparse

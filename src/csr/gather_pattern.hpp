#pragma once

// Makes a pattern from columns that come in any order, and as often as they like.

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>

#include "csr/column_set.hpp"
#include "csr/sorted_csr.hpp"
#include "device/numerics.hpp"
#include "exec/executor.hpp"

namespace windrow::sparse {

struct GatherPlan {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t width;   ///< The lanes that a usual row has work for.
  std::int64_t cost;    ///< How many columns it lists.
  std::int64_t length;  ///< A guess at how many of those are distinct.
  std::int64_t most_entries = std::numeric_limits<std::int64_t>::max();
};

/// Counts the distinct columns of rows, or writes them. It puts off the rows that have too many.
template <class List>
struct GatherRows {
  static constexpr bool needs_much_scratch = true;

  List list;
  std::int64_t capacity;
  const std::int32_t* rows;  ///< Null for all.
  std::int64_t* offsets;     ///< Or the counts, while there are no `columns`.
  std::int32_t* columns;
  int* put_off;  ///< Their number, and then the rows.

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    ColumnSet<Team> set(team, capacity);
    team.for_each_item([&](std::int64_t item, bool is_real) {
      const std::int64_t row = is_real && rows != nullptr ? rows[item] : item;
      set.clear();
      if (is_real) list(row, team.lane(), team.lanes(), set);
      team.sync();
      const bool fits = set.size() <= capacity;
      if constexpr (!Team::is_thread) {
        if (!fits && team.lane() == 0) put_off[1 + team.add_one(put_off)] = static_cast<int>(row);
      }
      if (columns != nullptr) {
        team.sort(set.list(), fits ? static_cast<int>(set.size()) : 0,
                  columns + (is_real ? offsets[row] : 0));
      } else if (is_real && team.lane() == 0) {
        offsets[row] = set.size();
      }
    });
  }
};

template <class Executor, class List>
void gather_rows(const Executor& exec, const GatherPlan& plan, GatherRows<List> gather) {
  using Team = typename Executor::Team;
  const auto run = [&](std::int64_t rows, std::int64_t width) {
    exec.run_teams({rows, width, plan.cost, ColumnSet<Team>::bytes_for(gather.capacity)}, gather);
  };
  if constexpr (Team::is_thread) {
    gather.capacity = plan.cols;
    run(plan.rows, 1);
  } else {
    constexpr int growth = 8;
    const auto room_for = [&](std::int64_t columns) {
      return static_cast<std::int64_t>(
          std::bit_ceil(static_cast<std::uint64_t>(smaller(columns, plan.cols))));
    };
    Arena::Scope scope = exec.temporaries();
    gather.capacity = room_for(plan.length * 3 / 2);
    for (std::int64_t rows = plan.rows, width = plan.width; rows > 0;
         width = (width + 1) * growth) {
      gather.put_off = scope.take<int>(1 + rows);
      state_of(exec.device()).zero(gather.put_off, sizeof(int));
      run(rows, width);
      rows = gather.capacity < plan.cols ? fetch_number(exec.device(), gather.put_off) : 0;
      gather.rows = gather.put_off + 1;
      gather.capacity = room_for(gather.capacity * growth);
    }
  }
}

/// In `list(row, lane, lanes, set)`, the lanes together must `set.insert` each column of the row.
/// Returns nothing if the pattern would have more than the plan's `most_entries`.
template <class Executor, class List>
std::optional<Pattern> gather_pattern(const Executor& exec, GatherPlan plan, const List& list) {
  Pattern pattern{plan.cols, {exec.device(), plan.rows + 1}, {}};
  gather_rows<Executor, List>(exec, plan,
                              {list, 0, nullptr, pattern.offsets.data(), nullptr, nullptr});
  exec.exclusive_scan(pattern.offsets);
  const std::int64_t entries = fetch_number(exec.device(), pattern.offsets.data() + plan.rows);
  if (entries > plan.most_entries) return {};
  pattern.columns = {exec.device(), entries, uninitialized};
  plan.length = pattern.view().mean_length();
  if (entries > 0)
    gather_rows<Executor, List>(
        exec, plan, {list, 0, nullptr, pattern.offsets.data(), pattern.columns.data(), nullptr});
  return pattern;
}

}  // namespace windrow::sparse

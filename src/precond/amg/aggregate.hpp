#pragma once

// Gathers the nodes around roots that are at least three mutual links apart (Bell, Dalton and
// Olson, 2012). Each round reads only what the one before has written, so no order of threads
// shows.

#include <utility>

#include "device/fetch_index.hpp"
#include "exec/running_sums.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

/// Any other rank is that of a node that may still become a root. No two of those are equal.
inline constexpr std::uint32_t no_root = 0;
inline constexpr std::uint32_t is_root = ~0U;

struct LinkedRows : PatternRows {
  const std::uint8_t* links;

  /// Of the node, and of those that it has a mutual link to.
  WINDROW_INLINE std::uint32_t highest_around(std::int64_t node, const std::uint32_t* ranks) const {
    std::uint32_t highest = ranks[node];
    for (std::int64_t entry = begin(node), last = end(node); entry < last; ++entry)
      highest = larger(highest, ranks[columns[entry]] & (0U - links[entry] / Links::mutual));
    return highest;
  }
};

/// A node becomes a root once it ranks highest within two links.
template <class Executor>
void choose_roots(const Executor& exec, const LinkedRows& A, const std::uint8_t* needs_coarse,
                  std::uint32_t* ranks) {
  Arena::Scope scope = exec.temporaries();
  std::uint32_t* const nearby = scope.take<std::uint32_t>(A.rows);
  const std::int64_t cost = A.mean_length();
  exec.for_each(
      A.rows,
      [=] WINDROW_LAMBDA(std::int64_t node) {
        std::uint8_t all = 0;
        for (std::int64_t entry = A.begin(node); entry < A.end(node); ++entry)
          all |= A.links[entry];
        // A hub has no links of its own, but others may join it.
        ranks[node] = all >= Links::mutual                  ? scramble(node) + 1
                      : all == 0 && needs_coarse[node] != 0 ? is_root
                                                            : no_root;
        nearby[node] = 1;
      },
      cost);

  for (std::int64_t undecided = 1; undecided > 0;) {
    exec.for_each(
        A.rows,
        [=] WINDROW_LAMBDA(std::int64_t node) {
          if (nearby[node] != is_root && nearby[node] != no_root)
            nearby[node] = A.highest_around(node, ranks);
        },
        cost);
    undecided = exec.sum(
        A.rows,
        [=] WINDROW_LAMBDA(std::int64_t node) {
          if (ranks[node] == is_root || ranks[node] == no_root) return false;
          const std::uint32_t highest =
              nearby[node] == is_root ? is_root : A.highest_around(node, nearby);
          if (highest != is_root && highest != ranks[node]) return true;
          ranks[node] = highest == is_root ? no_root : is_root;
          return false;
        },
        cost);
  }
}

/// Each node that has no root takes that of its strongest link which has one.
template <class Executor>
void join_neighbours(const Executor& exec, const LinkedRows& A, int least_link,
                     const std::int32_t* roots, std::int32_t* new_roots, std::int32_t* parents) {
  exec.for_each(
      A.rows,
      [=] WINDROW_LAMBDA(std::int64_t node) {
        new_roots[node] = roots[node];
        if (roots[node] >= 0) return;
        std::uint64_t best = 0;
        for (std::int64_t entry = A.begin(node), end = A.end(node); entry < end; ++entry) {
          const std::int32_t other = A.columns[entry];
          const std::uint64_t is_open = int{A.links[entry] >= least_link} & int{roots[other] >= 0};
          // Ties go by a hash, and the lowest bits keep the place.
          const std::uint64_t appeal =
              (std::uint64_t{A.links[entry]} << 24 | scramble(other) >> 7) << 32 | other;
          best = larger(best, appeal & (0 - is_open));
        }
        if (best == 0) return;
        const auto parent = static_cast<std::int32_t>(best);
        new_roots[node] = roots[parent];
        if (parents != nullptr) parents[node] = parent;
      },
      A.mean_length());
}

template <class Executor>
Aggregates aggregate(const Executor& exec, const PatternRows& pattern, const Links& links,
                     bool wants_parents) {
  const Device& device = exec.device();
  const LinkedRows A{pattern, links.of_entry.data()};
  const std::uint8_t* const needs_coarse = links.needs_coarse.data();
  Aggregates found{
      0, {device, A.rows, uninitialized}, {device, wants_parents ? A.rows : 0, uninitialized}};
  Arena::Scope scope = exec.temporaries();
  std::uint32_t* const ranks = scope.take<std::uint32_t>(A.rows);
  choose_roots(exec, A, needs_coarse, ranks);

  std::int32_t* const roots = found.of_node.data();
  std::int32_t* const parents = found.parents.data();
  exec.for_each(A.rows, [=] WINDROW_LAMBDA(std::int64_t node) {
    roots[node] = ranks[node] == is_root ? static_cast<std::int32_t>(node) : -1;
    if (parents != nullptr) parents[node] = static_cast<std::int32_t>(node);
  });
  // A node that hangs on a stiffer neighbour joins last, so that it never ties two stiff parts.
  auto* const between = reinterpret_cast<std::int32_t*>(ranks);
  for (const int least_link : {int{Links::mutual}, 1}) {
    join_neighbours(exec, A, least_link, roots, between, parents);
    join_neighbours(exec, A, least_link, between, roots, parents);
  }

  // Aggregates are numbered in the order of their roots, which keeps neighbours close in memory.
  const Array<std::int64_t> numbers =
      running_sums(exec, A.rows, [=] WINDROW_LAMBDA(std::int64_t node) {
        if (roots[node] < 0 && needs_coarse[node] != 0)
          roots[node] = static_cast<std::int32_t>(node);
        return roots[node] == node;
      });
  exec.for_each(A.rows, [=, number = numbers.data()] WINDROW_LAMBDA(std::int64_t node) {
    if (roots[node] >= 0) roots[node] = static_cast<std::int32_t>(number[roots[node]]);
  });
  found.count = fetch(device, numbers, A.rows);
  return found;
}

}  // namespace windrow::multigrid

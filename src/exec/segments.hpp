#pragma once

// Operations on consecutive stretches of elements, such as the rows of CSR. The work is divided by
// elements, so one long segment does not hold up the others.

#include <bit>
#include <cstdint>

#include "device/fetch_index.hpp"
#include "device/indices.hpp"
#include "exec/ordered_sum.hpp"
#include "exec/running_sums.hpp"

namespace windrow {

/// Segment s has the elements from offsets[s] to before offsets[s + 1].
struct Segments {
  Indices offsets;
  std::int64_t count;
  std::int64_t elements;

  WINDROW_INLINE std::int64_t holding(std::int64_t element) const {
    return partition_point(count,
                           [&](std::int64_t segment) { return offsets[segment + 1] <= element; });
  }
};

/// Calls `body(segment, element)` for each element, in any order.
template <class Executor, class Body>
void for_each_in_segments(const Executor& exec, const Segments& segments, const Body& body) {
  constexpr std::int64_t chunk = 32;  // One search serves so many.
  exec.for_each(
      divide_up(segments.elements, chunk),
      [=] WINDROW_LAMBDA(std::int64_t index) {
        std::int64_t segment = segments.holding(index * chunk);
        for (std::int64_t i = index * chunk; i < smaller(segments.elements, (index + 1) * chunk);
             ++i) {
          if (segments.offsets[segment + 1] <= i) ++segment;
          if (segments.offsets[segment + 1] <= i)
            segment = segments.holding(i);  // Past empty ones.
          body(segment, i);
        }
      },
      chunk);
}

/// For each segment, what `ordered_sum` would give for its elements.
template <class Sum, class Executor, class Term>
Array<Sum> sum_segments(const Executor& exec, const Segments& segments, const Term& term) {
  const Indices offsets = segments.offsets;
  const Array<std::int64_t> runs_before =
      running_sums(exec, segments.count, [=] WINDROW_LAMBDA(std::int64_t segment) {
        return divide_up(offsets[segment + 1] - offsets[segment], sparse::run_length);
      });
  const Segments runs{Indices(runs_before), segments.count,
                      fetch(exec.device(), runs_before, segments.count)};
  Arena::Scope temporaries = exec.temporaries();
  Sum* const of_runs = temporaries.take<Sum>(runs.elements);
  exec.for_each(
      runs.elements,
      [=] WINDROW_LAMBDA(std::int64_t run) {
        const std::int64_t segment = runs.holding(run);
        const std::int64_t begin =
            offsets[segment] + (run - runs.offsets[segment]) * sparse::run_length;
        of_runs[run] = sum_of_run<Sum>(begin, offsets[segment + 1], term);
      },
      sparse::run_length);

  Array<Sum> sums(exec.device(), segments.count, uninitialized);
  exec.for_each(segments.count, [=, out = sums.data()] WINDROW_LAMBDA(std::int64_t segment) {
    const std::int64_t count = runs.offsets[segment + 1] - runs.offsets[segment];
    out[segment] = count > 0 ? add_pairwise(of_runs + runs.offsets[segment], count) : Sum{};
  });
  return sums;
}

/// The elements, with those of each segment sorted stably by `key(element)`, which is below `keys`.
/// There are fewer than 2³² segments and keys.
template <class Executor, class Key>
Array<std::int64_t> sort_segments(const Executor& exec, const Segments& segments, std::int64_t keys,
                                  const Key& key) {
  const auto bits_of = [](std::int64_t count) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count)));
  };
  const int key_bits = bits_of(keys);
  Array<std::uint64_t> ranks(exec.device(), segments.elements, uninitialized);
  Array<std::int64_t> order(exec.device(), segments.elements, uninitialized);
  for_each_in_segments(exec, segments,
                       [=, rank = ranks.data(), out = order.data()] WINDROW_LAMBDA(
                           std::int64_t segment, std::int64_t i) {
                         rank[i] = static_cast<std::uint64_t>(segment) << key_bits |
                                   static_cast<std::uint64_t>(key(i));
                         out[i] = i;
                       });
  exec.sort_by_key(ranks, order, bits_of(segments.count) + key_bits);
  return order;
}

}  // namespace windrow

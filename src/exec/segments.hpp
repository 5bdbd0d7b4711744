#pragma once

// A loop over consecutive stretches of elements, such as the rows of CSR. The work is divided by
// elements, so one long segment does not hold up the others.

#include <cstdint>

#include "device/indices.hpp"
#include "exec/executor.hpp"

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

}  // namespace windrow

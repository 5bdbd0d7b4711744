#pragma once

// Loops over the entries of a pattern, for code that is compiled for each device.

#include <cstdint>

#include "csr/sorted_csr.hpp"
#include "exec/executor.hpp"

namespace windrow::sparse {

template <class Body>
struct EachEntry {
  PatternRows pattern;
  Body body;

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    team.for_each_item([&](std::int64_t row, bool is_real) {
      if (!is_real) return;
      const std::int64_t end = pattern.end(row);
      for (std::int64_t entry = pattern.begin(row) + team.lane(); entry < end;
           entry += team.lanes())
        body(row, entry);
    });
  }
};

/// Calls `body(row, entry)` for each entry, in any order. `cost` is that of one call.
template <class Executor, class Body>
void for_each_entry(const Executor& exec, const PatternRows& pattern, const Body& body,
                    int cost = 1) {
  const std::int64_t length = pattern.mean_length();
  exec.run_teams({pattern.rows, length, 1 + (cost - 1) * length, pattern.offsets},
                 EachEntry<Body>{pattern, body});
}

/// A size that the compiler knows, unless `fixed` is 0.
template <int fixed>
struct Extent {
  int given;

  WINDROW_INLINE constexpr operator int() const { return fixed > 0 ? fixed : given; }
};

/// For a product of a block of `height` × `inner` with one of `inner` × `width`.
template <int fixed_height, int fixed_inner, int fixed_width>
struct ProductShape {
  Extent<fixed_height> height;
  Extent<fixed_inner> inner;
  Extent<fixed_width> width;
};

/// Calls `job(shape)`. The compiler knows the shapes of scalar problems and of 3D elasticity.
template <class N, class Job>
void with_shape(int height, int inner, int width, const Job& job) {
  const auto runs_as = [&](auto shape) {
    const bool fits = shape.height == height && shape.inner == inner && shape.width == width;
    if (fits) job(shape);
    return fits;
  };
  if (runs_as(ProductShape<1, 1, 1>{})) return;
  if constexpr (!is_complex<N>) {
    if (runs_as(ProductShape<3, 3, 6>{}) || runs_as(ProductShape<6, 3, 6>{}) ||
        runs_as(ProductShape<6, 6, 6>{}))
      return;
  }
  job(ProductShape<0, 0, 0>{{height}, {inner}, {width}});
}

}  // namespace windrow::sparse

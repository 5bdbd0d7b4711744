#pragma once

// Loops over the entries of a pattern, for code that is compiled for each device.

#include <cstdint>
#include <type_traits>

#include "core/arithmetic.hpp"
#include "csr/sorted_csr.hpp"
#include "exec/executor.hpp"

namespace windrow::sparse {

/// The elements of a block that one lane takes.
struct Elements {
  int first;
  int step;
};

template <int sharing, class Body>
struct EachBlock {
  PatternRows pattern;
  Body body;

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    const Elements own{team.lane() % sharing, sharing};
    team.for_each_item([&](std::int64_t row, bool is_real) {
      if (!is_real) return;
      const std::int64_t end = pattern.end(row);
      for (std::int64_t entry = pattern.begin(row) + team.lane() / sharing; entry < end;
           entry += team.lanes() / sharing) {
        if constexpr (requires { Body::takes_elements; }) {
          body(row, entry, own);
        } else {
          body(row, entry);
        }
      }
    });
  }
};

/// Calls `body(row, entry)` for each entry, in any order. `cost` is that of one call.
template <int sharing = 1, class Executor, class Body>
void for_each_entry(const Executor& exec, const PatternRows& pattern, const Body& body,
                    int cost = 1) {
  const std::int64_t length = pattern.mean_length();
  exec.run_teams({pattern.rows, sharing * divide_up(length, 2), cost * length},
                 EachBlock<sharing, Body>{pattern, body});
}

/// A size that the compiler knows, unless `fixed` is 0.
template <int fixed>
struct Extent {
  static constexpr int known = fixed;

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

/// Calls `job(shape)`, with the first of the `Known` shapes that fits if there is one. Complex
/// numbers have only single entries compiled apart.
template <class N, class... Known, class Job>
void with_shape_among(int height, int inner, int width, const Job& job) {
  const auto runs_as = [&](auto shape) {
    const bool fits = shape.height == height && shape.inner == inner && shape.width == width;
    if (fits) job(shape);
    return fits;
  };
  if (runs_as(ProductShape<1, 1, 1>{})) return;
  if constexpr (!is_complex<N>) {
    if ((runs_as(Known{}) || ...)) return;
  }
  job(ProductShape<0, 0, 0>{{height}, {inner}, {width}});
}

// The known shapes are those of elasticity in three dimensions, with its 3 unknowns and 6 modes.

template <class N, class Job>
void with_shape(int height, int inner, int width, const Job& job) {
  with_shape_among<N, ProductShape<3, 3, 6>, ProductShape<6, 3, 6>, ProductShape<6, 6, 6>>(
      height, inner, width, job);
}

/// Calls `job(size)`, for square blocks.
template <class N, class Job>
void with_size(int size, const Job& job) {
  with_shape_among<N, ProductShape<3, 3, 3>, ProductShape<6, 6, 6>>(
      size, size, size, [&](auto shape) { job(shape.height); });
}

/// Calls `make(shape)(row, entry, elements)` for each block of A. A GPU's lanes share a block, so
/// that they write it in whole lines.
template <class Executor, class N, class Make>
void for_each_block(const Executor& exec, const CsrRows<N>& A, const Make& make) {
  const auto run = [&]<class Shape>(Shape shape) {
    constexpr bool is_whole =
        Executor::Team::is_thread || std::is_same_v<Shape, ProductShape<1, 1, 1>>;
    for_each_entry<is_whole ? 1 : 8>(exec, A, make(shape), A.block_size());
  };
  with_shape_among<N, ProductShape<3, 1, 6>, ProductShape<6, 1, 3>, ProductShape<6, 1, 6>>(
      A.height, 1, A.width, run);
}

}  // namespace windrow::sparse

// Patterns that link each node of a regular grid to some of its neighbours.

#include <algorithm>
#include <cstdlib>

#include "io/problems/pattern.hpp"
#include "io/problems/random.hpp"

namespace windrow::io {
namespace {

struct Point {
  std::int64_t x;
  std::int64_t y;
  std::int64_t z;
};

/// The steps to every node of a box that reaches so far each way, in the order of the nodes.
std::vector<Point> box(Point reach) {
  std::vector<Point> steps;
  for (std::int64_t z = -reach.z; z <= reach.z; ++z) {
    for (std::int64_t y = -reach.y; y <= reach.y; ++y) {
      for (std::int64_t x = -reach.x; x <= reach.x; ++x) steps.push_back({x, y, z});
    }
  }
  return steps;
}

/// A node and its nearest neighbours along the axes.
std::vector<Point> star() {
  std::vector<Point> steps = box({1, 1, 1});
  std::erase_if(steps, [](Point s) { return std::abs(s.x) + std::abs(s.y) + std::abs(s.z) > 1; });
  return steps;
}

bool inside(std::int64_t coordinate, std::int64_t extent) {
  return coordinate >= 0 && coordinate < extent;
}

template <class Linked>
Pattern grid_pattern(Point extent, const std::vector<Point>& steps, const Linked& linked) {
  return build_pattern(extent.x * extent.y * extent.z, [&](std::int64_t node, const auto& emit) {
    const Point at{node % extent.x, node / extent.x % extent.y, node / extent.x / extent.y};
    for (const Point& step : steps) {
      const Point to{at.x + step.x, at.y + step.y, at.z + step.z};
      if (!inside(to.x, extent.x) || !inside(to.y, extent.y) || !inside(to.z, extent.z)) continue;
      const std::int64_t neighbour = (to.z * extent.y + to.y) * extent.x + to.x;
      if (linked(node, neighbour)) emit(neighbour);
    }
  });
}

Pattern stencil_pattern(Point extent, const std::vector<Point>& steps) {
  return grid_pattern(extent, steps, [](std::int64_t, std::int64_t) { return true; });
}

}  // namespace

Pattern five_point_pattern(std::int64_t n) { return stencil_pattern({n, n, 1}, star()); }

Pattern seven_point_pattern(std::int64_t n) { return stencil_pattern({n, n, n}, star()); }

Pattern twenty_seven_point_pattern(std::int64_t n) {
  return stencil_pattern({n, n, n}, box({1, 1, 1}));
}

Pattern mesh_pattern(std::int64_t n) {
  constexpr double link_probability = 0.19;
  return grid_pattern({n, n, n}, box({2, 2, 1}), [](std::int64_t a, std::int64_t b) {
    // Both ends of a link draw the same number, which makes the pattern symmetric.
    return a == b || Random(Purpose::link, std::min(a, b), std::max(a, b)).chance(link_probability);
  });
}

Pattern with_unknowns(const Pattern& nodes, int unknowns) {
  return build_pattern(nodes.rows() * unknowns, [&](std::int64_t row, const auto& emit) {
    const std::int64_t node = row / unknowns;
    for (std::int64_t k = nodes.offsets[node]; k < nodes.offsets[node + 1]; ++k) {
      for (int i = 0; i < unknowns; ++i) emit(std::int64_t{nodes.columns[k]} * unknowns + i);
    }
  });
}

}  // namespace windrow::io

#include "io/problems/tetrahedra.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "io/problems/random.hpp"

namespace windrow::io {
namespace {

using Triple = std::array<double, 3>;
using GridPoint = std::array<std::int64_t, 3>;

double dot_of(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Triple cross_of(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

struct MeshNode {
  std::int64_t number;  ///< -1 if it is held fast.
  std::uint64_t rank;
  Triple place;

  MeshNode() = default;
  /// It lies off its grid point by so little that no tetrahedron turns inside out.
  MeshNode(std::int64_t n, const GridPoint& at)
      : number(at[0] == 0 ? -1 : at[0] - 1 + n * (at[1] + (n + 1) * at[2])) {
    constexpr double most_shift = 0.15;
    Random random(Purpose::node, at[0], at[1] + (n + 1) * at[2]);
    rank = random.word();
    for (int axis = 0; axis < 3; ++axis) {
      const double shift = at[axis] % n == 0 ? 0 : most_shift * (2 * random.fraction() - 1);
      place[axis] = (static_cast<double>(at[axis]) + shift) / static_cast<double>(n);
    }
  }
};

GridPoint grid_point_of(std::int64_t n, std::int64_t node) {
  return {node % n + 1, node / n % (n + 1), node / n / (n + 1)};
}

using Tetrahedron = std::array<const MeshNode*, 4>;

/// Cuts each face from its corner of lowest rank, so that both its cells agree. A cell is then six
/// tetrahedra, from its own lowest corner to the far faces. Corner c is at bit a of c on axis a.
template <class Visit>
void cut_cell(const std::array<const MeshNode*, 8>& corners, const Visit& visit) {
  const auto by_rank = [&](int a, int b) { return corners[a]->rank < corners[b]->rank; };
  const int apex = std::min({0, 1, 2, 3, 4, 5, 6, 7}, by_rank);
  for (int axis = 0; axis < 3; ++axis) {
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    const int far = ~apex & 1 << axis;
    const int low = std::min({far, far + u, far + v, far + u + v}, by_rank);
    for (const int side : {u, v})
      visit(Tetrahedron{corners[apex], corners[low], corners[low ^ side], corners[low ^ u ^ v]});
  }
}

/// Calls `visit(tetrahedron, corner)` for those that have the node as a corner. Two nodes meet
/// those that they share in the same order.
template <class Visit>
void for_each_around(std::int64_t n, std::int64_t node, const Visit& visit) {
  const GridPoint centre = grid_point_of(n, node);
  const auto offset_of = [](int corner) {
    return corner % 2 + corner / 2 % 2 * 3 + corner / 4 * 9;
  };
  std::array<MeshNode, 27> around;
  std::array<bool, 27> exists{};
  for (int i = 0; i < 27; ++i) {
    const GridPoint at{centre[0] + i % 3 - 1, centre[1] + i / 3 % 3 - 1, centre[2] + i / 9 - 1};
    exists[i] = std::ranges::min(at) >= 0 && std::ranges::max(at) <= n;
    if (exists[i]) around[i] = {n, at};
  }
  for (int cell = 0; cell < 8; ++cell) {
    if (!exists[offset_of(cell)] || !exists[offset_of(cell) + offset_of(7)]) continue;
    std::array<const MeshNode*, 8> corners{};
    for (int corner = 0; corner < 8; ++corner)
      corners[corner] = &around[offset_of(cell) + offset_of(corner)];
    cut_cell(corners, [&](const Tetrahedron& nodes) {
      for (int corner = 0; corner < 4; ++corner) {
        if (nodes[corner]->number == node) visit(nodes, corner);
      }
    });
  }
}

/// `energy(g, h, r, c)` couples unknown r of a node whose hat function has the gradient g to
/// unknown c of one with h.
template <class Energy>
void assemble(Row row, int unknowns, const Energy& energy) {
  for_each_around(row.size, row.index / unknowns, [&](const Tetrahedron& nodes, int own) {
    std::array<Triple, 3> edges{};
    for (int i = 0; i < 9; ++i)
      edges[i / 3][i % 3] = nodes[1 + i / 3]->place[i % 3] - nodes[0]->place[i % 3];
    // The gradients are these over the determinant, which is six times the volume.
    std::array<Triple, 4> normals{Triple{}, cross_of(edges[1], edges[2]),
                                  cross_of(edges[2], edges[0]), cross_of(edges[0], edges[1])};
    for (int i = 0; i < 9; ++i) normals[0][i % 3] -= normals[1 + i / 3][i % 3];
    const double weight = 1 / (6 * std::abs(dot_of(edges[0], normals[1])));
    for (int other = 0; other < 4; ++other) {
      if (nodes[other]->number < 0) continue;
      const auto first =
          std::lower_bound(row.columns, row.columns + row.length, nodes[other]->number * unknowns) -
          row.columns;
      for (int c = 0; c < unknowns; ++c)
        row.values[first + c] +=
            weight * energy(normals[own], normals[other], row.index % unknowns, c);
    }
  });
}

}  // namespace

Pattern tetrahedra_pattern(std::int64_t n) {
  return build_pattern(n * (n + 1) * (n + 1), [n](std::int64_t node, const auto& emit) {
    // A node's neighbours lie in one array, in the order of their numbers.
    std::array<std::int64_t, 27> numbers{};
    numbers.fill(-1);
    for_each_around(n, node, [&](const Tetrahedron& nodes, int own) {
      for (const MeshNode* other : nodes) numbers[13 + (other - nodes[own])] = other->number;
    });
    for (const std::int64_t number : numbers) {
      if (number >= 0) emit(number);
    }
  });
}

void diffusion_values(Row row) {
  assemble(row, 1,
           [](const Triple& g, const Triple& h, auto /*r*/, int /*c*/) { return dot_of(g, h); });
}

void elasticity_values(Row row) {
  constexpr double ratio = 0.3;
  constexpr double lambda = ratio / ((1 + ratio) * (1 - 2 * ratio));
  constexpr double mu = 1 / (2 * (1 + ratio));
  assemble(row, 3, [](const Triple& g, const Triple& h, std::int64_t r, int c) {
    return lambda * (g[r] * h[c]) + mu * (g[c] * h[r] + (r == c ? dot_of(g, h) : 0));
  });
}

std::vector<double> tetrahedra_coordinates(std::int64_t n) {
  std::vector<double> coordinates = zeros<double>(3 * n * (n + 1) * (n + 1));
  parallel_for(std::ssize(coordinates) / 3, [&](std::int64_t node) {
    std::ranges::copy(MeshNode(n, grid_point_of(n, node)).place, &coordinates[3 * node]);
  });
  return coordinates;
}

}  // namespace windrow::io

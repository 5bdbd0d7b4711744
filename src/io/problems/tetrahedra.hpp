#pragma once

// Linear finite elements on an irregular mesh of the unit cube, which is held fast at x = 0. The
// mesh has n cells a side. Its free nodes are numbered with x running fastest.

#include <cstdint>
#include <vector>

#include "io/problems/pattern.hpp"

namespace windrow::io {

Pattern tetrahedra_pattern(std::int64_t n);

/// Each adds to a row of zeros. The matrices are symmetric to the last bit.
void diffusion_values(Row row);
/// With three displacements at each node, Young's modulus 1 and Poisson's ratio 0.3.
void elasticity_values(Row row);

/// x, y and z of each free node in turn.
std::vector<double> tetrahedra_coordinates(std::int64_t n);

}  // namespace windrow::io

#pragma once

#include "sparse/layout.hpp"
#include "windrow/matrix.hpp"

namespace windrow::sparse {

MatrixStatistics statistics_of(const Device& device, const Layout& layout, int value_bytes);

}  // namespace windrow::sparse

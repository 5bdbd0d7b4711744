#pragma once

#include "matrix/layout/stored_values.hpp"
#include "windrow/matrix.hpp"

namespace windrow::sparse {

MatrixStatistics statistics_of(const Device& device, const Layout& layout,
                               const StoredValues& values, int value_bytes);

MatrixEncodings encodings_of(const Device& device, const Layout& layout,
                             const StoredValues& values);

}  // namespace windrow::sparse

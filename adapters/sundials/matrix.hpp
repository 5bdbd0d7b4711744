#pragma once

// What a SUNMatrix holds: a fixed pattern, and the values of its blocks in an N_Vector.

#include <memory>
#include <variant>
#include <vector>

#include "operands.hpp"
#include "owned.hpp"
#include "windrow/batch.hpp"

namespace windrow::nvector {

/// Of one block, in the order of its values.
struct Pattern {
  sunindextype order;
  std::vector<sunindextype> rows;
  std::vector<sunindextype> columns;
  /// The values of the identity, for as many blocks as stay in a cache. It is empty if the pattern
  /// lacks part of the diagonal.
  Array<Real> identity;
};

/// Windrow's copy of the values at some time.
using Snapshot = std::variant<std::monostate, Matrix<Real>, BatchMatrix<Real>>;

struct MatrixContent {
  std::shared_ptr<const Pattern> pattern;
  sunindextype blocks;
  Owned values;
  Snapshot for_products = {};
  bool is_set_up = false;  ///< The program has said that this snapshot is good.

  std::int64_t order() const { return std::int64_t{pattern->order} * blocks; }
  bool has_pattern_of(const MatrixContent& other) const;
  /// Builds or updates it.
  void take(const Device& device, Snapshot& snapshot) const;
  void require_order_of(N_Vector v) const;
};

/// Refuses null, and any other kind of matrix.
MatrixContent& content_of(SUNMatrix A);

void multiply(const Device& device, Real alpha, const Snapshot& A, In<Real> x, Real beta,
              Out<Real> y);

}  // namespace windrow::nvector

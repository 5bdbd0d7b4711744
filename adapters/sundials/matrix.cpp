#include "matrix.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "windrow/sundials.hpp"
#include "windrow/vector.hpp"

namespace windrow::nvector {
namespace {

SUNMatrix_ID matrix_id(SUNMatrix /*A*/) { return SUNMATRIX_CUSTOM; }

Array<Real> identity_of(const Device& device, const Pattern& pattern, std::int64_t blocks) {
  constexpr std::int64_t cached_values = 1 << 19;
  const std::int64_t entries = std::ssize(pattern.rows);
  std::vector<Real> values(entries);
  std::vector<bool> has_diagonal(pattern.order);
  for (std::int64_t e = 0; e < entries; ++e) {
    if (pattern.rows[e] != pattern.columns[e] || has_diagonal[pattern.rows[e]]) continue;
    has_diagonal[pattern.rows[e]] = true;
    values[e] = 1;
  }
  if (entries == 0 || std::ranges::count(has_diagonal, false) > 0) return {};
  values.resize(entries * std::clamp<std::int64_t>(cached_values / entries, 1, blocks));
  for (std::int64_t e = entries; e < std::ssize(values); ++e) values[e] = values[e - entries];
  return {device, values};
}

Pattern read_pattern(sunindextype order, int type, const sunindextype* offsets,
                     const sunindextype* indices) {
  if (type != CSR_MAT && type != CSC_MAT)
    fail(ErrorCode::invalid_argument, "the type is ", type, ", but must be CSR_MAT or CSC_MAT");
  if (offsets == nullptr || indices == nullptr)
    fail(ErrorCode::invalid_argument, "the offsets or the indices are null");
  if (offsets[0] != 0 || !std::is_sorted(offsets, offsets + order + 1))
    fail(ErrorCode::invalid_matrix, "the offsets must start at 0, and never decrease");
  Pattern pattern{order, {}, {indices, indices + offsets[order]}, {}};
  for (sunindextype i = 0; i < order; ++i) pattern.rows.resize(offsets[i + 1], i);
  for (const sunindextype index : pattern.columns) {
    if (index < 0 || index >= order)
      fail(ErrorCode::invalid_matrix, "an index is ", index, ", but a block has ", order, " rows");
  }
  if (type == CSC_MAT) std::swap(pattern.rows, pattern.columns);
  return pattern;
}

/// Runs `job(device, values)`, which changes A.
template <class Job>
int change(const char* function, SUNMatrix A, const Job& job) {
  return status_of(function, [&] {
    MatrixContent& content = content_of(A);
    Operands operands(content.values.get());
    content.is_set_up = false;
    job(operands, operands(content.values.get()));
    operands.finish();
  });
}

In<Real> values_of_alike(Operands& operands, SUNMatrix other, SUNMatrix A) {
  if (!content_of(A).has_pattern_of(content_of(other)))
    fail(ErrorCode::invalid_argument, "the two matrices must have one pattern, in one order");
  return operands(content_of(other).values.get());
}

int zero_matrix(SUNMatrix A) {
  return change("SUNMatZero", A, [](Operands& on, Out<Real> own) { fill(on.device(), 0, own); });
}

int copy_matrix(SUNMatrix from, SUNMatrix to) {
  return change("SUNMatCopy", to, [&](Operands& on, Out<Real> own) {
    copy(on.device(), values_of_alike(on, from, to), own);
  });
}

int scale_add(Real c, SUNMatrix A, SUNMatrix B) {
  return change("SUNMatScaleAdd", A, [&](Operands& on, Out<Real> own) {
    linear_sum(on.device(), c, own, 1, values_of_alike(on, B, A), own);
  });
}

int scale_add_identity(Real c, SUNMatrix A) {
  return change("SUNMatScaleAddI", A, [&](Operands& on, Out<Real> own) {
    const Array<Real>& identity = content_of(A).pattern->identity;
    if (identity.size() == 0 && content_of(A).order() > 0)
      fail(ErrorCode::invalid_matrix, "the pattern must hold all of the diagonal");
    for (std::int64_t done = 0; done < own.size(); done += identity.size()) {
      const Out<Real> part = own.subview(done, std::min(identity.size(), own.size() - done));
      linear_sum(on.device(), c, part, 1, identity.subview(0, part.size()), part);
    }
  });
}

int set_up_products(SUNMatrix A) {
  return change("SUNMatMatvecSetup", A, [&](Operands& on, Out<Real> /*own*/) {
    MatrixContent& content = content_of(A);
    content.take(on.device(), content.for_products);
    content.is_set_up = true;
  });
}

int multiply_vector(SUNMatrix A, N_Vector x, N_Vector y) {
  return run("SUNMatMatvec", y, [&](Operands& on) {
    MatrixContent& content = content_of(A);
    content.require_order_of(y);
    on.join(content.values.get());
    if (!content.is_set_up) content.take(on.device(), content.for_products);
    multiply(on.device(), 1, content.for_products, on(x), 0, on(y));
  });
}

SUNMatrix new_matrix(std::shared_ptr<const Pattern> pattern, sunindextype blocks, Owned values) {
  fill(device_of(values.get()), 0, view_of(values.get()));
  SUNContext context = values->sunctx;
  auto content =
      std::make_unique<MatrixContent>(MatrixContent{std::move(pattern), blocks, std::move(values)});
  SUNMatrix A = SUNMatNewEmpty(context);
  if (A == nullptr) throw std::bad_alloc();
  A->content = content.release();
  A->ops->getid = matrix_id;
  A->ops->zero = zero_matrix;
  A->ops->copy = copy_matrix;
  A->ops->scaleadd = scale_add;
  A->ops->scaleaddi = scale_add_identity;
  A->ops->matvecsetup = set_up_products;
  A->ops->matvec = multiply_vector;
  A->ops->clone = [](SUNMatrix original) {
    return result_of("SUNMatClone", [&] {
      const MatrixContent& like = content_of(original);
      return new_matrix(like.pattern, like.blocks, clone_of(like.values.get()));
    });
  };
  A->ops->destroy = [](SUNMatrix own) {
    if (own == nullptr) return;
    delete static_cast<MatrixContent*>(own->content);
    SUNMatFreeEmpty(own);
  };
  A->ops->space = [](SUNMatrix own, long* reals, long* integers) {
    return status_of("SUNMatSpace", [&] {
      *reals = N_VGetLength(content_of(own).values.get());
      *integers = 2 * std::ssize(content_of(own).pattern->rows);
    });
  };
  return A;
}

}  // namespace

MatrixContent& content_of(SUNMatrix A) {
  if (A == nullptr || A->ops->getid != matrix_id)
    fail(ErrorCode::invalid_argument, "a matrix is null, or is not Windrow's");
  return *static_cast<MatrixContent*>(A->content);
}

bool MatrixContent::has_pattern_of(const MatrixContent& other) const {
  const Pattern& its = *other.pattern;
  return blocks == other.blocks &&
         (pattern == other.pattern || (pattern->order == its.order && pattern->rows == its.rows &&
                                       pattern->columns == its.columns));
}

void MatrixContent::require_order_of(N_Vector v) const {
  if (content_of(v).length == order()) return;
  fail(ErrorCode::invalid_argument, "the matrix has ", order(), " rows, but a vector has length ",
       content_of(v).length);
}

void MatrixContent::take(const Device& device, Snapshot& snapshot) const {
  const In<Real> present = view_of(values.get());
  if (auto* sparse = std::get_if<Matrix<Real>>(&snapshot))
    return update_values(device, *sparse, present);
  if (auto* batch = std::get_if<BatchMatrix<Real>>(&snapshot))
    return update_values(device, *batch, present);
  const Array<sunindextype> rows(device, pattern->rows);
  const Array<sunindextype> columns(device, pattern->columns);
  const CooView<Real> view{pattern->order, pattern->order, rows, columns, present};
  if (blocks == 1) {
    snapshot = Matrix<Real>(device, view, {.values_change_often = true});
  } else {
    snapshot = BatchMatrix<Real>(device, blocks, view);
  }
}

void multiply(const Device& device, Real alpha, const Snapshot& A, In<Real> x, Real beta,
              Out<Real> y) {
  if (const auto* sparse = std::get_if<Matrix<Real>>(&A))
    return windrow::multiply(device, alpha, *sparse, x, beta, y);
  windrow::multiply(device, alpha, std::get<BatchMatrix<Real>>(A), x, beta, y);
}

}  // namespace windrow::nvector

using namespace windrow;
using namespace windrow::nvector;

SUNMatrix SUNMatrix_Windrow(N_Vector y, sunindextype blocks, int type, const sunindextype* offsets,
                            const sunindextype* indices) {
  return result_of(__func__, [&] {
    const sunindextype rows = content_of(y).length;
    if (blocks < 1 || rows % blocks != 0)
      fail(ErrorCode::invalid_argument, rows, " rows are not ", blocks, " equal blocks");
    Pattern pattern = read_pattern(rows / blocks, type, offsets, indices);
    sunindextype length = 0;
    if (__builtin_mul_overflow(blocks, std::ssize(pattern.rows), &length))
      fail(ErrorCode::invalid_argument, "sunindextype cannot count the values of all blocks");
    Owned values = new_beside(y, length);
    pattern.identity = identity_of(device_of(values.get()), pattern, blocks);
    return new_matrix(std::make_shared<Pattern>(std::move(pattern)), blocks, std::move(values));
  });
}

N_Vector SUNMatrix_Windrow_Values(SUNMatrix A) {
  return result_of(__func__, [&] {
    content_of(A).is_set_up = false;
    return content_of(A).values.get();
  });
}

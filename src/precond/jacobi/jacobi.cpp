// The inverses of the square blocks on the diagonal. Jacobi has blocks of one row.

#include <numeric>
#include <vector>

#include "device/call.hpp"
#include "matrix/product.hpp"
#include "precond/jacobi/invert_blocks.hpp"
#include "precond/table.hpp"
#include "windrow/vector.hpp"

namespace windrow::precond {
namespace {

/// One thread inverts a block.
constexpr int highest_block = 128;

template <class T>
Matrix<T> block_diagonal(const Device& device, std::int64_t rows, int height,
                         const Array<T>& blocks) {
  const std::int64_t count = divide_up(rows, height);
  std::vector<std::int32_t> counting = detail::host_zeros<std::int32_t>(count + 1);
  std::iota(counting.begin(), counting.end(), 0);
  const BsrView<T> view{rows,  rows, {height, height}, counting, host_view(counting.data(), count),
                        blocks};
  return {device, view, {.values_change_often = true}};
}

template <class T>
class Jacobi final : public LinearMap<T> {
 public:
  Jacobi(const Device& device, const char* operation, const Operator<T>& A, std::int64_t height)
      : device_(device),
        rows_(A.size()),
        height_(checked_height(operation, height)),
        blocks_(device, divide_up(rows_, height) * height * height, uninitialized),
        inverses_(device, blocks_.size()),
        pivots_(device, rows_, uninitialized) {
    invert(operation, A);
  }

  std::int64_t rows() const override { return rows_; }
  std::int64_t cols() const override { return rows_; }
  std::optional<std::int64_t> cost() const override { return inverses_.size(); }

  void apply(const Device& device, In<T> r, Out<T> z) const override {
    if (as_matrix_) return multiply(device, *as_matrix_, r, z);
    multiply_elements(device, inverses_, r, z);
  }

  bool apply_with_dots(const Device& device, In<T> r, Out<T> z,
                       const vector::TileDots<Number<T>>& dots) const override {
    return as_matrix_ && sparse::multiply_with_dots(device, *as_matrix_, r, z, dots);
  }

  void require_usable_by(const Device& user, const char* operation) const override {
    require_same_place(operation, device_, user);
  }

  void refresh(const Operator<T>& A) override { invert("refresh", A); }
  std::optional<std::int64_t> singular_row() const override { return singular_row_; }
  In<T> factors() const override { return height_ == 1 ? In<T>(inverses_) : In<T>(); }

 private:
  static int checked_height(const char* operation, std::int64_t height) {
    if (height >= 1 && height <= highest_block) return static_cast<int>(height);
    fail(ErrorCode::invalid_argument, operation, ": the block size is ", height,
         ", but must be from 1 to ", highest_block);
  }

  /// The arrays stay where they are, and so a solver's graphs stay valid.
  void invert(const char* operation, const Operator<T>& A) {
    const Call call(device_, operation);
    state_of(device_).require_not_capturing("invert a diagonal");
    LinearMap<T>::of(A).copy_diagonal_blocks(device_, operation, height_, blocks_);
    const sparse::DiagonalBlocks<Number<T>> blocks{as_numbers(blocks_.data()),
                                                   static_cast<std::int32_t>(rows_), height_};
    const std::int64_t singular = dispatch(device_, [&](const auto& exec) {
      return invert_blocks(exec, blocks, as_numbers(inverses_.data()), pivots_.data());
    });
    if (as_matrix_) {
      update_values(device_, *as_matrix_, inverses_);
    } else if (height_ > 1) {
      as_matrix_ = block_diagonal(device_, rows_, height_, inverses_);
    }
    singular_row_ = singular < rows_ ? std::optional(singular) : std::nullopt;
    // Another Device's stream may use it next.
    device_.synchronize();
  }

  Device device_;
  std::int64_t rows_;
  int height_;
  Array<T> blocks_;
  Array<T> inverses_;
  Array<std::uint8_t> pivots_;
  /// For blocks of several rows. As a Matrix, its products have the same bits everywhere.
  std::optional<Matrix<T>> as_matrix_;
  std::optional<std::int64_t> singular_row_;
};

}  // namespace

template <class T>
MapHandle<T> make_jacobi(const Device& device, const Operator<T>& A,
                         const PreconditionerOptions& /*options*/) {
  return std::make_shared<Jacobi<T>>(device, "jacobi", A, 1);
}

template <class T>
MapHandle<T> make_block_jacobi(const Device& device, const Operator<T>& A,
                               const PreconditionerOptions& options) {
  const std::int64_t height =
      options.block_size != 0 ? options.block_size : LinearMap<T>::of(A).block_height();
  return std::make_shared<Jacobi<T>>(device, "block_jacobi", A, height);
}

WINDROW_COMPILE_FUNCTION(make_jacobi)
WINDROW_COMPILE_FUNCTION(make_block_jacobi)

}  // namespace windrow::precond

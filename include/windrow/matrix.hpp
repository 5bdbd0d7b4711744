#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "windrow/block_view.hpp"
#include "windrow/device.hpp"
#include "windrow/export.h"
#include "windrow/sparse_views.hpp"
#include "windrow/view.hpp"

namespace windrow {

enum class Symmetry { general, symmetric, hermitian };

struct MatrixOptions {
  /// Makes no use of values that happen to be symmetric or few. Updates then never allocate or
  /// wait, can be captured in a graph, and leave the graphs of products valid.
  bool values_change_often = false;
  /// Declares what all values will be like, so either triangle may be given alone. If both are
  /// given, the upper is read, and the lower must match it up to rounding errors.
  Symmetry symmetry = Symmetry::general;
};

/// The shape of today's layout. What these figures count may change from release to release.
struct LayoutStatistics {
  std::int64_t slices = 0;
  std::int64_t slice_height = 0;
  std::int64_t widest_slice = 0;
  double mean_slice_width = 0;
  std::int64_t sorting_window = 0;  ///< In rows; 0 if the rows are in their natural order.
  std::int64_t long_rows = 0;       ///< Rows that are cut into pieces, outside the slices.
};

struct MatrixStatistics {
  std::int64_t entries = 0;  ///< With repeats merged.
  std::int64_t longest_row = 0;
  double fill = 1;             ///< Entries over stored slots: 1 means no padding.
  double bytes_per_entry = 0;  ///< What a product reads of the matrix, over `entries`.
  std::int64_t layout_bytes = 0;
  std::int64_t input_map_bytes = 0;   ///< Extra: lets unsorted input be updated in its own order.
  std::int64_t transposed_bytes = 0;  ///< Extra: the second layout, once it is built.
  std::string kernels;                ///< For people; it may change from release to release.
  LayoutStatistics layout;
};

struct EncodingShare {
  std::string name;  ///< For people; it may change from release to release.
  std::int64_t rows = 0;
  std::int64_t entries = 0;
};

/// How a Matrix stores its rows. A long row counts under the encoding of its first piece.
struct MatrixEncodings {
  std::vector<EncodingShare> shares;  ///< Those in use.
  std::vector<std::uint8_t> of_row;   ///< Each row's, among `shares`.
};

namespace detail {
template <class T>
class MatrixState;
}

/// A sparse matrix, analysed once into the layout that is fastest on its device. It has fewer than
/// 2^31 rows and columns, and any number of entries.
template <Value T>
class WINDROW_API Matrix {
 public:
  using value_type = T;

  /// Checks and copies arrays that are on the host or on `device`. It returns when that is done.
  Matrix(const Device& device, const CsrView<T>& A, const MatrixOptions& options = {});
  Matrix(const Device& device, const CooView<T>& A, const MatrixOptions& options = {});
  /// It keeps one index for each block where that pays. A zero in a block is an entry.
  Matrix(const Device& device, const BsrView<T>& A, const MatrixOptions& options = {});
  /// A copy on any device. It takes updates in the same order as `other`, and making it counts as a
  /// use of `other.device()`.
  Matrix(const Device& device, const Matrix& other);

  /// These take the Device of `other` too.
  Matrix(const Matrix& other);
  Matrix& operator=(const Matrix& other);
  Matrix(Matrix&& other) noexcept;
  Matrix& operator=(Matrix&& other) noexcept;
  ~Matrix();

  std::int64_t rows() const;
  std::int64_t cols() const;
  /// With repeats merged.
  std::int64_t entries() const;
  /// The device that built it. Any Device on the same GPU, or any CPU Device, can use it too;
  /// their work on it must have ended before it is updated or destroyed.
  const Device& device() const;
  MatrixStatistics statistics() const;

 private:
  friend class detail::MatrixState<T>;

  explicit Matrix(std::unique_ptr<detail::MatrixState<T>> state);

  std::unique_ptr<detail::MatrixState<T>> state_;
};

/// Replaces the values, given on the host or on `device`, in the order first given, repeats too.
/// It needs the Matrix to itself. If the old values were stored in less room for being symmetric or
/// few, it chooses an encoding again, which may allocate and wait; see MatrixOptions.
template <Value T>
WINDROW_API void update_values(const Device& device, Matrix<T>& A, In<T> values);

/// Sets every value to zero, and keeps the pattern.
template <Value T>
WINDROW_API void zero_values(const Device& device, Matrix<T>& A);

/// d[i] = A(i, i), for as many i as A has rows or columns, whichever are fewer.
template <Value T>
WINDROW_API void diagonal(const Device& device, const Matrix<T>& A, Out<T> d);

template <Value T>
WINDROW_API MatrixEncodings encodings(const Device& device, const Matrix<T>& A);

/// The matrix as CSR on `device`, with columns sorted and repeats merged.
template <OffsetType Offset = std::int32_t, Value T>
WINDROW_API CsrArrays<T, Offset> to_csr(const Device& device, const Matrix<T>& A);

}  // namespace windrow

#pragma once

// What solvers and preconditioners read from the entries of any kind of matrix. Arguments are
// checked before they come here.

#include <cstdint>

#include "csr/sorted_csr.hpp"
#include "exec/executor.hpp"
#include "matrix/layout/stored_values.hpp"
#include "operator/view_rows.hpp"

namespace windrow::sparse {

/// The square blocks on the diagonal of a matrix, each stored by rows. The last is stored whole.
template <class N>
struct DiagonalBlocks {
  N* values;
  std::int32_t rows;
  std::int32_t height;
  /// What is added is first transposed, or conjugated.
  bool transposes = false;
  bool conjugates = false;

  WINDROW_INLINE std::int32_t first_row_with(std::int32_t row) const { return row - row % height; }
  WINDROW_INLINE std::int32_t height_from(std::int32_t first) const {
    return smaller(height, rows - first);
  }

  WINDROW_INLINE ColumnRange columns_of(std::int32_t row) const {
    const std::int32_t first = first_row_with(row);
    return {first, first + height_from(first)};
  }

  /// For an entry in one of the blocks.
  WINDROW_INLINE void add(std::int64_t row, std::int64_t column, N value) const {
    N& sum = values[transposes ? column * height + row % height : row * height + column % height];
    sum = sum + conjugate_if(conjugates, value);
  }
};

/// Where to write what each row shows of an x.
template <class N>
struct RowReport {
  std::int64_t rows;
  const N* x;
  const N* b;
  N* residual;
  RealOf<N>* entry_sizes;  ///< The largest |a| in each row.
  RealOf<N>* term_sizes;   ///< The largest |a x|.
};

/// A Matrix, whose values may be narrower than the vectors.
struct LaidOut {
  const Layout& layout;
  const StoredValues& values;
  bool conjugate;
  bool are_floats;
  bool are_pairs;
};

template <class N>
using AnyRows = std::variant<LaidOut, ViewRows<N>>;

/// The residual is summed in twice the precision of a double.
template <class Executor, class N>
void report_on_rows(const Executor& exec, const AnyRows<N>& A, const RowReport<N>& out);

/// Each adds a matrix's entries to blocks of zeros.
template <class Executor, class N>
void gather_from_layout(const Executor& exec, const Layout& layout, const StoredValues& stored,
                        const DiagonalBlocks<N>& out);
template <class Executor, class N>
void gather_from_view(const Executor& exec, const ViewRows<N>& A, const DiagonalBlocks<N>& out);

/// All entries of a square matrix, with the repeats of a view added in their order.
template <class Executor, class N>
SortedCsr<InDouble<N>> copy_entries(const Executor& exec, const AnyRows<N>& A, std::int64_t rows);

/// From `count` numbers of another type, given as their parts. Only a complex N takes pairs.
template <class Executor, class N>
void convert_parts(const Executor& exec, std::int64_t count, const void* parts, bool are_floats,
                   bool are_pairs, N* out);

}  // namespace windrow::sparse

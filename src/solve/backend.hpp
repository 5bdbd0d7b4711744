#pragma once

// What a device does for solvers, apart from their steps. Arguments are checked before they come
// here.

#include <cstdint>

#include "core/dispatch.hpp"
#include "solve/elementwise.hpp"
#include "solve/view_rows.hpp"
#include "sparse/stored_values.hpp"

namespace windrow::solve {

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
  const sparse::Layout& layout;
  const sparse::StoredValues& values;
  bool conjugate;
  bool are_floats;
  bool are_pairs;
};

template <class N>
class Backend {
 public:
  virtual void for_each(const Device& device, std::int64_t count,
                        const Elementwise<N>& map) const = 0;

  virtual void report(const Device& device, const LaidOut& A, const RowReport<N>& out) const = 0;
  virtual void report(const Device& device, const ViewRows<N>& A,
                      const RowReport<N>& out) const = 0;

  /// Each adds a matrix's entries to blocks of zeros.
  virtual void gather(const Device& device, const sparse::Layout& layout,
                      const sparse::StoredValues& values, const DiagonalBlocks<N>& out) const = 0;
  virtual void gather(const Device& device, const ViewRows<N>& A,
                      const DiagonalBlocks<N>& out) const = 0;

  /// Inverts each block, with a pivot for each row as workspace. Returns the first row of the first
  /// singular block, or else the number of rows.
  virtual std::int64_t invert(const Device& device, const DiagonalBlocks<N>& blocks, N* inverses,
                              std::uint8_t* pivots) const = 0;

  /// From `count` numbers of a narrower type, given as their parts.
  virtual void widen(const Device& device, std::int64_t count, const void* parts, bool are_floats,
                     bool are_pairs, N* out) const = 0;

 protected:
  ~Backend() = default;
};

struct OnCpu {
  template <class N>
  static const Backend<N>& instance();
};

struct OnGpu {
  template <class N>
  static const Backend<N>& instance();
};

template <class T>
const Backend<Number<T>>& backend(const Device& device) {
  return *dispatch<OnCpu, OnGpu>(device,
                                 [](auto on) { return &on.template instance<Number<T>>(); });
}

}  // namespace windrow::solve

#pragma once

#include <complex>

#include "core/epilogue.hpp"
#include "exec/executor.hpp"
#include "matrix/layout/stored_values.hpp"
#include "vector/product_dots.hpp"
#include "vector/work.hpp"
#include "windrow/matrix.hpp"

/// Expands `each(T, V)` for every type of vectors, and every type of matrix that can multiply them.
#define WINDROW_FOR_MATRIX_PRODUCTS(each)                                                        \
  each(float, float) each(double, double) each(double, float)                                    \
      each(std::complex<float>, std::complex<float>) each(std::complex<float>, float)            \
          each(std::complex<double>, std::complex<double>)                                       \
              each(std::complex<double>, std::complex<float>) each(std::complex<double>, double) \
                  each(std::complex<double>, float)

namespace windrow::sparse {

template <class N>
struct ProductScratch {
  N* ranked_x;  ///< x in the order of the ranked columns.
  /// Where the pieces of long rows meet: a sum for each, and on a GPU a counter for each. The
  /// shares of wide slices follow, with a sum for each lane.
  N* sums;
  unsigned* arrivals;

  ProductScratch(const Device& device, const Layout& layout)
      : ranked_x(state_of(device).scratch<N>(layout.ranked_columns.size() + layout.pieces.size() +
                                             layout.places_for_shares() * layout.height)),
        sums(ranked_x + layout.ranked_columns.size()),
        arrivals(state_of(device).is_gpu() ? state_of(device).arrival_counters(
                                                 layout.pieces.size() + layout.places_for_shares())
                                           : nullptr) {}
};

/// Whether one thread, or one of a GPU's blocks, can have all the rows of a tile of y. That takes a
/// layout of one kind with no long rows, and on a GPU a small window and a lane for each row.
inline bool keeps_tiles_together(const Layout& layout, bool on_gpu) {
  if (layout.sliced_rows == 0) return true;
  if (layout.sliced_rows < layout.rows || layout.pieces.size() > 0) return false;
  return !on_gpu || (layout.window <= vector::tile_length && layout.wide_slices.size() == 0 &&
                     (layout.ranked_columns.size() == 0 || layout.jobs.size() == 0));
}

/// The product, with vectors of N and values of V. Only y = A x may take `dots`, if those are one
/// type, the layout keeps its tiles together, and x is Windrow's own.
template <class N, class V>
void multiply(const OnCpu& exec, const Layout& layout, const StoredValues& values,
              const Operands<N>& operands, const vector::TileDots<N>& dots);
template <class N, class V>
void multiply(const OnGpu& exec, const Layout& layout, const StoredValues& values,
              const Operands<N>& operands, const vector::TileDots<N>& dots);

/// y = A x, with the dots of each tile of y, for vectors that Windrow has allocated. Unless A keeps
/// its tiles together, it does nothing and returns false.
template <Value T>
bool multiply_with_dots(const Device& device, const Matrix<T>& A, In<T> x, Out<T> y,
                        const vector::TileDots<Number<T>>& dots);

/// z = alpha A x + beta y + addend, in one pass and with no checks, for vectors that Windrow has
/// allocated. An addend needs a beta that is not zero.
template <Value T>
void multiply_own(const Device& device, const Matrix<T>& A, const Number<T>* x,
                  const Epilogue<Number<T>>& epilogue, const Number<T>* addend = nullptr);

}  // namespace windrow::sparse

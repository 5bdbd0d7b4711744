#pragma once

// The product of a layout and several vectors. A kernel reads rows of X, so that one index and one
// value serve a whole line of the cache. Each lane of a piece leaves the sums of its run, and those
// are added afterwards.

#include <cstdint>

#include "exec/dense.hpp"
#include "matrix/layout/stored_values.hpp"
#include "windrow/matrix.hpp"

namespace windrow::sparse {

template <class Executor, class N>
void multiply_several(const Executor& exec, const Layout& layout, const StoredValues& values,
                      Several<N> product);

/// Whether vectors that lie apart gain by being copied side by side. With few bytes a row, the copy
/// costs more than reading the matrix for each.
template <class N>
bool repays_interleaving(const Layout& layout, const StoredValues& values) {
  return layout.bytes_read_by_product() + values.bytes_read_by_product(sizeof(N)) >
         9 * std::int64_t{sizeof(N)} * layout.rows;
}

/// The same as `multiply_own`, for an X and an epilogue with these strides.
template <Value T>
void multiply_dense(const Device& device, const Matrix<T>& A, int count, Dense<const Number<T>> X,
                    const Epilogue<Number<T>>& epilogue, Dense<Number<T>> Z,
                    const Number<T>* addend);

/// y[j] = A x[j], for vectors that ListedColumns takes.
template <Value T>
void multiply_listed(const Device& device, const Matrix<T>& A, int count, const Number<T>* const* x,
                     Number<T>* const* y);

/// A kernel reads at least so many bytes of a row of X at once, and a GPU's must be aligned to
/// them.
template <class Executor>
inline constexpr int chunk_bytes = is_cpu<Executor> ? 32 : 16;

/// What the kernels work in.
template <class N>
struct SeveralScratch {
  std::int64_t stride;  ///< Of the rows here, in whole chunks.
  N* run_sums;          ///< A row for each run of the pieces.
  N* zeros;             ///< One row, on a CPU.
};

/// The kernels, for an X that is stored by rows, in the order of the ranked columns.
template <class N>
void multiply_rows(const OnCpu& exec, const Layout& layout, const StoredValues& values,
                   const Several<N>& product, const SeveralScratch<N>& scratch);
template <class N>
void multiply_rows(const OnGpu& exec, const Layout& layout, const StoredValues& values,
                   const Several<N>& product, const SeveralScratch<N>& scratch);

}  // namespace windrow::sparse

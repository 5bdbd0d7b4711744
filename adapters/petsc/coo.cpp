#include "coo.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "contents.hpp"
#include "mirror.hpp"
#include "placement.hpp"
#include "seqaij.hpp"
#include "windrow/error.hpp"
#include "windrow/multiply.hpp"

namespace windrow::petsc {
namespace {

constexpr const char* coo_key = "WindrowCoo";

struct CooPattern {
  std::int64_t count = 0;
  std::int64_t entries = 0;  ///< Of a matrix of the subclass, with repeats merged.
  /// For such a matrix, these make way for `assembly` when values first come from the GPU.
  std::vector<PetscInt> rows = {};
  std::vector<PetscInt> columns = {};
  /// Its product with the list of values is the matrix's array of values.
  std::optional<Matrix<PetscReal>> assembly = {};
};

template <class T>
std::vector<T> copy_on_host(const T* array, std::int64_t count) {
  const Placement& here = placement();
  if (!here.finds_on_gpu(array)) return {array, array + count};
  std::vector<T> copy;
  here.run_in_order([&] { copy = Array<T>(here.device, device_view(array, count)).to_host(); });
  log_copy_to_host(count * static_cast<std::int64_t>(sizeof(T)));
  return copy;
}

/// It has a row for each entry of `csr`, with a one for each value that goes there.
std::optional<Matrix<PetscReal>> assembly_for(const CsrView<PetscScalar>& csr,
                                              std::vector<PetscInt> rows,
                                              const std::vector<PetscInt>& columns) {
  if (!std::in_range<std::int32_t>(rows.size())) return std::nullopt;
  const auto count = static_cast<std::int32_t>(rows.size());
  const auto* offsets = static_cast<const PetscInt*>(csr.offsets.data());
  const auto* stored = static_cast<const PetscInt*>(csr.columns.data());

  std::vector<PetscInt>& entry_of = rows;  // Negative for a value that PETSc ignores.
  std::vector<std::int32_t> starts(csr.values.size() + 1);
  for (std::int32_t k = 0; k < count; ++k) {
    if (columns[k] < 0) entry_of[k] = -1;
    if (rows[k] < 0) continue;
    const PetscInt* last = stored + offsets[rows[k] + 1];
    const PetscInt* found = std::lower_bound(stored + offsets[rows[k]], last, columns[k]);
    // For hypre, PETSc leaves rows unsorted.
    if (found == last || *found != columns[k]) return std::nullopt;
    entry_of[k] = static_cast<PetscInt>(found - stored);
    ++starts[entry_of[k]];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t> sources(starts.back());
  for (std::int32_t k = count - 1; k >= 0; --k) {
    if (entry_of[k] >= 0) sources[--starts[entry_of[k]]] = k;
  }
  const std::vector<PetscReal> ones(sources.size(), 1);
  return Matrix<PetscReal>(placement().device,
                           CsrView{csr.values.size(), count, starts, sources, ones});
}

/// PETSc's array gets a copy at once, since its factors, SOR and PtAP read that array without
/// giving a subclass the chance to fill it.
void assemble(Mat A, const Matrix<PetscReal>& assembly, const PetscScalar* values, bool adds) {
  PetscScalar* array = nullptr;
  check(MatSeqAIJGetArray(A, &array));
  const AtScopeEnd restore([&] { return MatSeqAIJRestoreArray(A, &array); });
  const VectorView<PetscScalar> own = host_view(array, assembly.rows());
  const auto bytes = own.size() * static_cast<std::int64_t>(sizeof(PetscScalar));

  const Placement& here = placement();
  Array<PetscScalar> sums(here.device, own.size(), uninitialized);
  if (adds) {
    sums.copy_from(own);
    log_copy_to_gpu(bytes);
  }
  here.run_in_order([&] {
    multiply(here.device, 1, assembly, device_view(values, assembly.cols()), adds ? 1 : 0, sums);
    sums.copy_to(own);
  });
  log_copy_to_host(bytes);
  Mirror::offer(A, std::move(sums));
}

}  // namespace

void set_coo_pattern(AnyFunction petsc_method, Mat A, PetscCount count, const PetscInt* rows,
                     const PetscInt* columns) {
  if (!placement().is_gpu()) return call(petsc_method, A, count, rows, columns);
  discard_coo_pattern(A);
  std::vector<PetscInt> host_rows = copy_on_host(rows, count);
  std::vector<PetscInt> host_columns = copy_on_host(columns, count);
  auto pattern = std::make_unique<CooPattern>(CooPattern{count});
  // PETSc sorts what it is given.
  if (multiplies_in_windrow(A)) *pattern = {count, 0, host_rows, host_columns};
  call(petsc_method, A, count, host_rows.data(), host_columns.data());
  if (multiplies_in_windrow(A)) pattern->entries = csr_of(A).values.size();
  attach(A, coo_key, std::move(pattern));
}

void set_coo_values(AnyFunction petsc_method, Mat A, const PetscScalar* values, InsertMode mode) {
  if (!placement().finds_on_gpu(values)) return call(petsc_method, A, values, mode);
  auto* pattern = attached<CooPattern>(A, coo_key);
  if (pattern == nullptr) {
    throw Error(ErrorCode::invalid_argument,
                "for values on a GPU, call MatSetPreallocationCOO after Windrow has the matrix");
  }
  if (multiplies_in_windrow(A) && csr_of(A).values.size() != pattern->entries) {
    throw Error(ErrorCode::invalid_argument,
                "the matrix's pattern has changed since MatSetPreallocationCOO");
  }
  if (!pattern->rows.empty()) {
    pattern->assembly = assembly_for(csr_of(A), std::exchange(pattern->rows, {}),
                                     std::exchange(pattern->columns, {}));
  }
  if (pattern->assembly) return assemble(A, *pattern->assembly, values, mode != INSERT_VALUES);
  call(petsc_method, A, copy_on_host(values, pattern->count).data(), mode);
}

void share_coo_pattern(Mat original, Mat copy) {
  PetscObject container = nullptr;
  check(PetscObjectQuery(as_object(original), coo_key, &container));
  check(PetscObjectCompose(as_object(copy), coo_key, container));
}

void discard_coo_pattern(Mat A) { check(PetscObjectCompose(as_object(A), coo_key, nullptr)); }

}  // namespace windrow::petsc

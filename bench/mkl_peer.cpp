#include <complex>
#include <memory>
#include <stdexcept>

#define MKL_Complex8 std::complex<float>
#define MKL_Complex16 std::complex<double>
#include <mkl_service.h>
#include <mkl_spblas.h>

#include "peers.hpp"

namespace windrow::bench {
namespace {

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) {
    throw std::runtime_error("MKL failed with status " + std::to_string(status));
  }
}

}  // namespace

template <class T>
Contender mkl_peer(Resident<T>& on, bool optimised) {
  // Two OpenMP runtimes in one process would spin against each other.
  mkl_set_threading_layer(MKL_THREADING_GNU);
  mkl_set_num_threads(on.device.threads());
  const auto create = for_type<T>(mkl_sparse_s_create_csr, mkl_sparse_d_create_csr,
                                  mkl_sparse_c_create_csr, mkl_sparse_z_create_csr);
  const auto product =
      for_type<T>(mkl_sparse_s_mv, mkl_sparse_d_mv, mkl_sparse_c_mv, mkl_sparse_z_mv);

  sparse_matrix_t handle = nullptr;
  check(create(&handle, SPARSE_INDEX_BASE_ZERO, on.problem.rows, on.problem.cols, on.offsets.data(),
               on.offsets.data() + 1, on.columns.data(), on.values.data()));
  const std::shared_ptr<sparse_matrix> A(handle, mkl_sparse_destroy);
  const matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                             SPARSE_DIAG_NON_UNIT};
  if (optimised) {
    constexpr int expected_calls = 1'000'000;
    check(mkl_sparse_set_mv_hint(handle, SPARSE_OPERATION_NON_TRANSPOSE, general, expected_calls));
    check(mkl_sparse_set_memory_hint(handle, SPARSE_MEMORY_AGGRESSIVE));
    check(mkl_sparse_optimize(handle));
  }
  return {optimised ? "MKL" : "MKL, not optimised", [=, &on] {
            check(product(SPARSE_OPERATION_NON_TRANSPOSE, T(1), A.get(), general, on.x.data(), T(0),
                          on.y.data()));
          }};
}

#define WINDROW_INSTANTIATE(T) template Contender mkl_peer(Resident<T>&, bool);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench

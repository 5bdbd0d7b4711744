#include <array>
#include <complex>
#include <memory>
#include <stdexcept>

#define MKL_Complex8 std::complex<float>
#define MKL_Complex16 std::complex<double>
#include <mkl_service.h>
#include <mkl_spblas.h>

#include "peers/peers.hpp"
#include "peers/several_peers.hpp"

namespace windrow::bench {
namespace {

constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                               SPARSE_DIAG_NON_UNIT};
constexpr int expected_calls = 1'000'000;

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) {
    throw std::runtime_error("MKL failed with status " + std::to_string(status));
  }
}

void use_threads_of(const Device& device) {
  // Two OpenMP runtimes in one process would spin against each other.
  mkl_set_threading_layer(MKL_THREADING_GNU);
  mkl_set_num_threads(device.threads());
}

template <class T, class On>
Contender product_with(sparse_matrix_t handle, On& on, bool optimised) {
  const auto product =
      for_type<T>(mkl_sparse_s_mv, mkl_sparse_d_mv, mkl_sparse_c_mv, mkl_sparse_z_mv);
  const std::shared_ptr<sparse_matrix> A(handle, mkl_sparse_destroy);
  if (optimised) {
    check(mkl_sparse_set_mv_hint(handle, SPARSE_OPERATION_NON_TRANSPOSE, general, expected_calls));
    check(mkl_sparse_set_memory_hint(handle, SPARSE_MEMORY_AGGRESSIVE));
    check(mkl_sparse_optimize(handle));
  }
  return {optimised ? "MKL" : "MKL, not optimised", [=, &on] {
            check(product(SPARSE_OPERATION_NON_TRANSPOSE, T(1), A.get(), general, on.x.data(), T(0),
                          on.y.data()));
          }};
}

}  // namespace

template <class T>
Contender mkl_peer(Resident<T>& on, bool optimised) {
  use_threads_of(on.device);
  const auto create = for_type<T>(mkl_sparse_s_create_csr, mkl_sparse_d_create_csr,
                                  mkl_sparse_c_create_csr, mkl_sparse_z_create_csr);
  sparse_matrix_t handle = nullptr;
  check(create(&handle, SPARSE_INDEX_BASE_ZERO, on.problem.rows, on.problem.cols, on.offsets.data(),
               on.offsets.data() + 1, on.columns.data(), on.values.data()));
  return product_with<T>(handle, on, optimised);
}

template <class T>
Contender mkl_block_peer(ResidentBlocks<T>& on, bool optimised) {
  use_threads_of(on.device);
  const auto create = for_type<T>(mkl_sparse_s_create_bsr, mkl_sparse_d_create_bsr,
                                  mkl_sparse_c_create_bsr, mkl_sparse_z_create_bsr);
  // MKL takes blocks by rows with indices from 0, and by columns with indices from 1.
  const bool by_rows = on.block.order == StorageOrder::by_rows;
  const auto indices = std::make_shared<std::array<std::vector<std::int32_t>, 2>>(
      std::array{on.offsets.to_host(), on.columns.to_host()});
  for (auto& list : *indices) {
    for (std::int32_t& index : list) index += by_rows ? 0 : 1;
  }
  std::int32_t* offsets = indices->front().data();
  sparse_matrix_t handle = nullptr;
  check(create(&handle, by_rows ? SPARSE_INDEX_BASE_ZERO : SPARSE_INDEX_BASE_ONE,
               by_rows ? SPARSE_LAYOUT_ROW_MAJOR : SPARSE_LAYOUT_COLUMN_MAJOR, on.block_rows(),
               on.block_cols(), on.block.rows, offsets, offsets + 1, indices->back().data(),
               on.values.data()));
  const Contender peer = product_with<T>(handle, on, optimised);
  return {peer.name, [indices, call = peer.call] { call(); }};
}

Contender mkl_dense_peer(Resident<double>& on, const DenseOperands& dense) {
  use_threads_of(on.device);
  sparse_matrix_t handle = nullptr;
  check(mkl_sparse_d_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, on.problem.rows, on.problem.cols,
                                on.offsets.data(), on.offsets.data() + 1, on.columns.data(),
                                on.values.data()));
  const std::shared_ptr<sparse_matrix> A(handle, mkl_sparse_destroy);
  const bool by_rows = dense.X.order == StorageOrder::by_rows;
  const auto layout = by_rows ? SPARSE_LAYOUT_ROW_MAJOR : SPARSE_LAYOUT_COLUMN_MAJOR;
  const auto count = static_cast<int>(dense.X.cols);
  check(mkl_sparse_set_mm_hint(handle, SPARSE_OPERATION_NON_TRANSPOSE, general, layout, count,
                               expected_calls));
  check(mkl_sparse_optimize(handle));
  return {"MKL", [=, &on] {
            check(mkl_sparse_d_mm(SPARSE_OPERATION_NON_TRANSPOSE, 1, A.get(), general, layout,
                                  dense.X.values.data(), count, by_rows ? count : on.problem.cols,
                                  0, dense.Y.values.data(), by_rows ? count : on.problem.rows));
          }};
}

#define WINDROW_INSTANTIATE(T)                                 \
  template Contender mkl_block_peer(ResidentBlocks<T>&, bool); \
  template Contender mkl_peer(Resident<T>&, bool);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench

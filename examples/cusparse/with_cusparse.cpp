// The original, in calls of cuSPARSE and cuBLAS.

#include <cublas_v2.h>
#include <cusparse.h>

#include <cmath>

#include "cg.hpp"

int cg_with_cusparse(const System& s, cudaStream_t stream) {
  cusparseHandle_t sparse = nullptr;
  cublasHandle_t blas = nullptr;
  check(cusparseCreate(&sparse));
  check(cusparseSetStream(sparse, stream));
  check(cublasCreate(&blas));
  check(cublasSetStream(blas, stream));

  const auto vectors = gpu_array<double>(3 * static_cast<std::size_t>(s.n));
  double* const r = vectors.get();
  double* const p = r + s.n;
  double* const q = p + s.n;
  cusparseConstSpMatDescr_t A = nullptr;
  cusparseDnVecDescr_t p_vector = nullptr;
  cusparseDnVecDescr_t q_vector = nullptr;
  check(cusparseCreateConstCsr(&A, s.n, s.n, s.entries, s.offsets, s.columns, s.values,
                               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                               CUDA_R_64F));
  check(cusparseCreateDnVec(&p_vector, s.n, p, CUDA_R_64F));
  check(cusparseCreateDnVec(&q_vector, s.n, q, CUDA_R_64F));

  const double one = 1;
  const double zero = 0;
  const double minus_one = -1;
  std::size_t bytes = 0;
  check(cusparseSpMV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, A, p_vector, &zero,
                                q_vector, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  const auto buffer = gpu_array<char>(bytes);
  const auto q_from_p = [&] {
    check(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, A, p_vector, &zero, q_vector,
                       CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, buffer.get()));
  };

  check(cudaMemsetAsync(q, 0, s.n * sizeof(double), stream));
  check(cublasDcopy(blas, s.n, s.x, 1, p, 1));
  q_from_p();
  check(cublasDcopy(blas, s.n, s.b, 1, r, 1));
  check(cublasDaxpy(blas, s.n, &minus_one, q, 1, r, 1));
  check(cublasDcopy(blas, s.n, r, 1, p, 1));
  double b_norm = 0;
  double rho = 0;
  check(cublasDnrm2(blas, s.n, s.b, 1, &b_norm));
  check(cublasDdot(blas, s.n, r, 1, r, 1, &rho));

  int iterations = 0;
  for (; iterations < max_iterations && std::sqrt(rho) > rtol * b_norm; ++iterations) {
    q_from_p();
    double curvature = 0;
    check(cublasDdot(blas, s.n, p, 1, q, 1, &curvature));
    const double alpha = rho / curvature;
    const double minus_alpha = -alpha;
    check(cublasDaxpy(blas, s.n, &alpha, p, 1, s.x, 1));
    check(cublasDaxpy(blas, s.n, &minus_alpha, q, 1, r, 1));
    const double old_rho = rho;
    check(cublasDdot(blas, s.n, r, 1, r, 1, &rho));
    const double beta = rho / old_rho;
    check(cublasDscal(blas, s.n, &beta, p, 1));
    check(cublasDaxpy(blas, s.n, &one, r, 1, p, 1));
  }

  check(cudaStreamSynchronize(stream));
  check(cusparseDestroyDnVec(q_vector));
  check(cusparseDestroyDnVec(p_vector));
  check(cusparseDestroySpMat(A));
  check(cublasDestroy(blas));
  check(cusparseDestroy(sparse));
  return iterations;
}

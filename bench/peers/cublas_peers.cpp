#include <bit>
#include <memory>

#include "peers/cublas_handle.hpp"
#include "peers/peers.hpp"
#include "peers/several_peers.hpp"
#include "suites/packed_problem.hpp"
#include "suites/vector_cases.hpp"

namespace windrow::bench {
namespace {

/// The fewest cuBLAS calls that do an operation on separate vectors, with results left on the GPU.
class Cublas {
 public:
  Cublas(VectorSet<double>& on, bool reduces)
      : on_(on), n_(static_cast<int>(on.length)), handle_(open_handle(on.device)) {
    if (reduces) check(cublasSetPointerMode(handle_.get(), CUBLAS_POINTER_MODE_DEVICE));
  }

  /// z = a x + b y, on vectors folded into matrices: as one column, they take three times as long.
  void sum(double a, const Array<double>& x, double b, const Array<double>& y,
           Array<double>& z) const {
    constexpr int rows = 2000;
    check(cublasDgeam(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, rows, n_ / rows, &a, x.data(), rows,
                      &b, y.data(), rows, z.data(), rows));
  }

  void combine(int terms, const Array<double>* first, int stride, Array<double>& z) const {
    sum(on_.c[0], first[0], on_.c[1], first[stride], z);
    for (int k = 2; k < terms; ++k) {
      check(cublasDaxpy(handle_.get(), n_, &on_.c[k], first[k * stride].data(), 1, z.data(), 1));
    }
  }

  void dot(int j) const {
    check(cublasDdot(handle_.get(), n_, on_.Y[on_.single].data(), 1, on_.X[j].data(), 1,
                     on_.results.data() + j));
  }

  void norm() const {
    check(cublasDnrm2(handle_.get(), n_, on_.X[0].data(), 1, on_.results.data()));
  }

 private:
  VectorSet<double>& on_;
  int n_;
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace

std::vector<Contender> cublas_peers(VectorSet<double>& on, VectorOperation operation) {
  using enum VectorOperation;
  const auto calls = [&](int count, const auto& step) {
    const Cublas cublas(on, operation == dot_multi || operation == dot || operation == norm);
    return std::vector<Contender>{{"cuBLAS", [=] {
                                     for (int j = 0; j < count; ++j) step(cublas, j);
                                   }}};
  };
  switch (operation) {
    case linear_combination:
      return calls(1, [&](auto& blas, int) { blas.combine(list_size, on.X.data(), 1, on.Z[0]); });
    case linear_combination_each:
      return calls(list_size, [&](auto& blas, int j) {
        blas.combine(grid_rows, &on.Y[j], list_size, on.Z[j]);
      });
    case scale_add_multi:
      return calls(list_size, [&](auto& blas, int j) {
        blas.sum(on.c[j], on.Y[on.single], 1, on.Y[j], on.Z[j]);
      });
    case scale_add_multi_each:
      return calls(on.grid_size, [&](auto& blas, int j) {
        blas.sum(on.c[j / list_size], on.X[j % list_size], 1, on.Y[j], on.Z[j]);
      });
    case scale_each:
      return calls(list_size,
                   [&](auto& blas, int j) { blas.sum(on.c[j], on.X[j], 0, on.Z[j], on.Z[j]); });
    case linear_sum:
    case linear_sum_each:
      return calls(operation == linear_sum ? 1 : list_size, [&](auto& blas, int j) {
        blas.sum(on.c[0], on.X[j], on.c[1], on.Y[j], on.Z[j]);
      });
    case dot:
    case dot_multi:
      return calls(operation == dot ? 1 : list_size, [](auto& blas, int j) { blas.dot(j); });
    case norm:
      return calls(1, [](auto& blas, int) { blas.norm(); });
    default:
      return {};  // It has no fill and no weighted norm.
  }
}

template <class T>
Contender cublas_packed_peer(ResidentPacked<T>& on) {
  using Native = decltype(for_type<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
  return {"cuBLAS", [&on, handle = open_handle(on.device)] {
            const Native one = std::bit_cast<Native>(T(1));
            const Native zero{};
            check(for_type<T>(cublasSspmv, cublasDspmv, cublasChpmv, cublasZhpmv)(
                handle.get(),
                on.triangle == Triangle::upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER,
                on.n, &one, reinterpret_cast<const Native*>(on.values.data()),
                reinterpret_cast<const Native*>(on.x.data()), 1, &zero,
                reinterpret_cast<Native*>(on.y.data()), 1));
          }};
}

Contender cublas_batch_peer(const Device& device, int order, Array<double>& matrices,
                            const Array<double>& b, Array<double>& x) {
  const auto count = static_cast<int>(x.size() / order);
  const auto pointers_to = [&](Array<double>& all) {
    std::vector<double*> pointers(count);
    for (int i = 0; i < count; ++i) pointers[i] = all.data() + all.size() / count * i;
    return std::make_shared<Array<double*>>(device, pointers);
  };
  return {"cuBLAS",
          [=, &b, &x, handle = open_handle(device), of_A = pointers_to(matrices),
           of_x = pointers_to(x), pivots = std::make_shared<Array<int>>(device, x.size() + count)] {
            int status = 0;
            b.copy_to(x);
            check(cublasDgetrfBatched(handle.get(), order, of_A->data(), order, pivots->data(),
                                      pivots->data() + x.size(), count));
            check(cublasDgetrsBatched(handle.get(), CUBLAS_OP_N, order, 1, of_A->data(), order,
                                      pivots->data(), of_x->data(), order, &status, count));
          }};
}

#define WINDROW_INSTANTIATE(T) template Contender cublas_packed_peer(ResidentPacked<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench

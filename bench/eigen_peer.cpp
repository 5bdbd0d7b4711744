#include <Eigen/SparseCore>

#include "peers.hpp"

namespace windrow::bench {

template <class T>
Contender eigen_peer(Resident<T>& on) {
  using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;
  Eigen::setNbThreads(on.device.threads());
  return {"Eigen", [&on] {
            const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>> A(
                on.problem.rows, on.problem.cols, on.problem.entries(), on.offsets.data(),
                on.columns.data(), on.values.data());
            Eigen::Map<Vector>(on.y.data(), on.y.size()).noalias() =
                A * Eigen::Map<const Vector>(on.x.data(), on.x.size());
          }};
}

#define WINDROW_INSTANTIATE(T) template Contender eigen_peer(Resident<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench

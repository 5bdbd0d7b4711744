#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <stdexcept>

#include "peers/peers.hpp"
#include "peers/solver_peers.hpp"

namespace windrow::bench {
namespace {

template <class T>
using Csr = Eigen::SparseMatrix<T, Eigen::RowMajor>;

template <class T>
Eigen::Map<const Csr<T>> matrix_of(const Resident<T>& on) {
  return {on.problem.rows,   on.problem.cols,   on.problem.entries(),
          on.offsets.data(), on.columns.data(), on.values.data()};
}

template <class T>
Eigen::Map<Eigen::VectorX<T>> vector_of(Array<T>& array) {
  return {array.data(), array.size()};
}

}  // namespace

template <class T>
Contender eigen_peer(Resident<T>& on) {
  Eigen::setNbThreads(on.device.threads());
  return {"Eigen", [&on] { vector_of(on.y).noalias() = matrix_of(on) * vector_of(on.x); }};
}

Contender eigen_cg_peer(Resident<double>& on) {
  // Only with both triangles of a row-major matrix does it use threads.
  using Cg = Eigen::ConjugateGradient<Csr<double>, Eigen::Lower | Eigen::Upper,
                                      Eigen::IdentityPreconditioner>;
  Eigen::setNbThreads(on.device.threads());
  return {"Eigen", [&on] {
            Cg cg(matrix_of(on));
            cg.setTolerance(0).setMaxIterations(timed_iterations);
            vector_of(on.y) = cg.solve(vector_of(on.x));
            if (cg.iterations() != timed_iterations)
              throw std::runtime_error("Eigen stopped early");
          }};
}

#define WINDROW_INSTANTIATE(T) template Contender eigen_peer(Resident<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench

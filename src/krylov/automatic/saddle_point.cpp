#include "krylov/automatic/saddle_point.hpp"

#include "core/scalars.hpp"
#include "device/fetch_index.hpp"
#include "exec/here.hpp"
#include "exec/running_sums.hpp"

namespace windrow::krylov {

template <class Executor, class N>
sparse::SortedCsr<N> definite_counterpart(const Executor& exec,
                                          const sparse::CsrRows<InDouble<N>>& A, int sign) {
  const Device& device = exec.device();
  Arena::Scope scope = exec.temporaries();
  double* const diagonals = scope.take<double>(A.rows);  // Those of K are positive.
  exec.for_each(A.rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    const std::int64_t entry = A.find(row, row);
    diagonals[row] = entry < 0 ? 0 : sign * real_part(A.values[entry]);
  });

  sparse::SortedCsr<N> out;
  out.pattern.cols = A.rows;
  out.pattern.offsets = running_sums(exec, A.rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    int length = 0;
    for (std::int64_t entry = A.begin(row); entry < A.end(row); ++entry)
      length += diagonals[A.columns[entry]] > 0 ? 1 : 0;
    return diagonals[row] > 0 ? length : 1;
  });
  out.pattern.columns = {device, fetch(device, out.pattern.offsets, A.rows), uninitialized};
  out.values = {device, out.pattern};
  exec.for_each(
      A.rows,
      [=, columns = out.pattern.columns.data(),
       P = out.values.view()] WINDROW_LAMBDA(std::int64_t row) {
        std::int64_t next = P.begin(row);
        double complement = -diagonals[row];
        for (std::int64_t entry = A.begin(row); entry < A.end(row); ++entry) {
          const double of_K = diagonals[A.columns[entry]];
          if (!(of_K > 0)) continue;
          complement += modulus(A.values[entry]) / of_K * modulus(A.values[entry]);
          if (!(diagonals[row] > 0)) continue;
          columns[next] = A.columns[entry];
          P.values[next++] = convert<N>(static_cast<double>(sign) * A.values[entry]);
        }
        if (diagonals[row] > 0) return;
        columns[next] = static_cast<std::int32_t>(row);
        P.values[next] = from_real<N>(static_cast<RealOf<N>>(complement));
      },
      A.mean_length());
  return out;
}

WINDROW_COMPILE_FOR_NUMBERS(definite_counterpart)

}  // namespace windrow::krylov

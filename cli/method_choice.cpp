#include "method_choice.hpp"

#include <algorithm>
#include <cmath>

namespace windrow::cli {
namespace {

template <class T>
io::HostCsr<T> sorted_on_host(const Device& device, const Matrix<T>& A) {
  const auto csr = to_csr<std::int64_t>(device, A);
  return {csr.rows, csr.cols, csr.offsets.to_host(), csr.columns.to_host(), csr.values.to_host()};
}

template <class T>
T entry(const io::HostCsr<T>& A, std::int64_t row, std::int64_t column) {
  const auto end = A.columns.begin() + A.offsets[row + 1];
  const auto found = std::lower_bound(A.columns.begin() + A.offsets[row], end, column);
  return found != end && *found == column ? A.values[found - A.columns.begin()] : T{};
}

/// Hermitian, with a diagonal of one sign. Only a solve can tell more.
template <class T>
bool may_be_definite(const io::HostCsr<T>& A) {
  const double sign = A.rows > 0 && std::real(entry(A, 0, 0)) < 0 ? -1 : 1;
  for (std::int64_t row = 0; row < A.rows; ++row) {
    if (!(sign * std::real(entry(A, row, row)) > 0)) return false;
    for (std::int64_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e) {
      if (std::conj(A.values[e]) != entry(A, A.columns[e], row)) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Method> suitable_methods(const Device& device, const AnyMatrix& matrix) {
  const auto suits_cg = [&](const auto& A) { return may_be_definite(sorted_on_host(device, A)); };
  // Where both converge, BiCGStab is usually the faster.
  if (std::visit(suits_cg, matrix)) return {Method::cg, Method::bicgstab, Method::gmres};
  return {Method::bicgstab, Method::gmres};
}

std::int64_t share_of_iterations(Method method, std::int64_t left) {
  // BiCGStab can wander for ever, but a slow start is no sign of that.
  constexpr std::int64_t fair_trial = 10'000;
  return method == Method::bicgstab ? std::min(left, std::max(left / 2, fair_trial)) : left;
}

bool calls_for_another(Method method, const SolveReport& report) {
  switch (report.reason) {
    case StopReason::indefinite:
    case StopReason::not_symmetric:
    case StopReason::breakdown:
    case StopReason::iteration_limit:
      return true;
    case StopReason::stagnated:  // CG has then reached what rounding allows any method.
      return method != Method::cg;
    case StopReason::not_finite:  // It may have diverged, unless the input was at fault.
      return std::isfinite(report.residual);
    default:
      return false;
  }
}

}  // namespace windrow::cli

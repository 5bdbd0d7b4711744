#pragma once

// Says when no further attempt could help: A is singular, or the tolerance is beyond its precision.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/scalars.hpp"
#include "krylov/automatic/attempts.hpp"
#include "operator/linear_map.hpp"

namespace windrow::krylov {

/// What no solver can take off the residual of an x.
struct Floors {
  double of_rounding;  ///< Roughly.
  double of_empty_rows;
};

template <class T>
Floors floors_of(const Operator<T>& A, const Attempts<T>& so_far, bool has_empty_rows) {
  using Real = RealOf<T>;
  const Device& device = so_far.device;
  Array<Number<T>> residual(device, A.size(), uninitialized);
  Array<Real> entry_sizes(device, A.size(), uninitialized);
  Array<Real> term_sizes(device, A.size(), uninitialized);
  detail::LinearMap<T>::of(A).report_on_rows(
      device, {A.size(), as_numbers(so_far.x.data()), as_numbers(so_far.b.data()), residual.data(),
               entry_sizes.data(), term_sizes.data()});
  Floors floors{std::numeric_limits<Real>::epsilon() * norm(device, term_sizes), 0};
  if (!has_empty_rows) return floors;
  const std::vector<Real> sizes = entry_sizes.to_host();
  const std::vector<Number<T>> left = residual.to_host();
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    if (sizes[row] == 0)
      floors.of_empty_rows = std::max<double>(floors.of_empty_rows, modulus(left[row]));
  }
  return floors;
}

/// After a failed attempt. If it returns true, it has given the report its reason.
template <class T>
bool is_hopeless(const Floors& floors, bool looks_singular, bool had_complete_factors,
                 Attempts<T>& so_far) {
  SolveReport& report = so_far.report;
  // Where A is singular, x grows until the rounding errors of A x are nearly as large as b.
  const bool has_digits =
      report.relative_residual < 1e-3 || floors.of_rounding < 1e-6 * so_far.b_norm;
  const bool is_at_floor = report.residual <= 16 * floors.of_rounding;
  if (floors.of_empty_rows > so_far.target()) {
    report.reason = StopReason::singular;
    report.hint = "a row of A is zero, but b is not zero there";
  } else if (is_at_floor && has_digits) {
    report.reason = StopReason::stagnated;
    report.hint =
        "the residual is as small as rounding errors allow, so the tolerance is too strict";
  } else if (looks_singular || (had_complete_factors && report.relative_residual >= 1e-3)) {
    report.reason = StopReason::singular;
    if (!looks_singular)
      report.hint = "even complete factors fail, so A is singular within its precision";
  } else {
    return false;
  }
  return true;
}

}  // namespace windrow::krylov

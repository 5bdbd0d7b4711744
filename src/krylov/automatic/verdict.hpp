#pragma once

// Says when no further attempt could help: A is singular, or the tolerance is beyond its precision.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/scalars.hpp"
#include "krylov/automatic/attempts.hpp"
#include "operator/copy_vectors.hpp"
#include "operator/linear_map.hpp"

namespace windrow::krylov {

/// What no solver can take off the residual of an x.
struct Floors {
  double of_rounding;  ///< Roughly.
  double of_empty_rows = 0;
  /// Whether rows with small entries are far above their rounding errors, which a norm can hide.
  bool has_unsolved_rows = false;
};

template <class T>
Floors floors_of(const Operator<T>& A, const Attempts<T>& so_far) {
  using Real = RealOf<T>;
  const Device& device = so_far.device;
  Array<Number<T>> residual(device, A.size(), uninitialized);
  Array<Real> entry_sizes(device, A.size(), uninitialized);
  Array<Real> term_sizes(device, A.size(), uninitialized);
  detail::LinearMap<T>::of(A).report_on_rows(
      device, {A.size(), as_numbers(so_far.x.data()), as_numbers(so_far.b.data()), residual.data(),
               entry_sizes.data(), term_sizes.data()});
  constexpr double epsilon = std::numeric_limits<Real>::epsilon();
  Floors floors{epsilon * norm(device, term_sizes)};
  const std::vector<Real> sizes = entry_sizes.to_host();
  const std::vector<Real> terms = term_sizes.to_host();
  const std::vector<Number<T>> left = residual.to_host();
  // These two are relative to their rows.
  double largest_left = 0;
  double largest_term = 0;
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    const double size = sizes[row];
    if (size == 0) {
      floors.of_empty_rows = std::max<double>(floors.of_empty_rows, modulus(left[row]));
    } else {
      largest_left = std::max(largest_left, modulus(left[row]) / size);
      largest_term = std::max(largest_term, terms[row] / size);
    }
  }
  floors.has_unsolved_rows = largest_left > 512 * epsilon * largest_term;
  return floors;
}

/// Whether A maps the vectors of the solve's `null_space` to zero, within half the digits.
template <class T>
bool is_null_space_of(const Operator<T>& A, const Attempts<T>& so_far) {
  using Real = RealOf<T>;
  const Device& device = so_far.device;
  const std::int64_t rows = A.size();
  const auto vectors =
      copy_vectors<Number<T>>(device, "solve", "null_space", so_far.options.null_space, rows, rows);
  const Array<T> zero(device, rows);
  Array<T> image(device, rows, uninitialized);
  Array<Real> entry_sizes(device, rows, uninitialized);
  Array<Real> term_sizes(device, rows, uninitialized);
  for (std::int64_t first = 0; first < vectors.size(); first += rows) {
    detail::LinearMap<T>::of(A).report_on_rows(
        device, {rows, vectors.data() + first, as_numbers(zero.data()), as_numbers(image.data()),
                 entry_sizes.data(), term_sizes.data()});
    const Real allowed = std::sqrt(std::numeric_limits<Real>::epsilon()) * norm(device, term_sizes);
    if (norm(device, image) > allowed) return false;
  }
  return true;
}

/// After a failed attempt. If it returns true, it has given the report its reason.
template <class T>
bool is_hopeless(const Floors& floors, bool looks_singular, bool had_complete_factors,
                 Attempts<T>& so_far) {
  SolveReport& report = so_far.report;
  // Where A is singular, x grows until the rounding errors of A x are nearly as large as b.
  const bool has_digits =
      report.relative_residual < 1e-3 || floors.of_rounding < 1e-6 * so_far.b_norm;
  // An attempt that has met the target has failed on the light rows, where a stronger one may not.
  const bool is_above_target = report.residual > so_far.target();
  const bool is_at_floor = report.residual <= 16 * floors.of_rounding &&
                           !floors.has_unsolved_rows && (is_above_target || had_complete_factors);
  if (floors.of_empty_rows > so_far.target()) {
    report.reason = StopReason::singular;
    report.hint = "a row of A is zero, but b is not zero there";
  } else if (is_at_floor && has_digits) {
    report.reason = StopReason::stagnated;
    report.hint =
        "the residual is as small as rounding errors allow, so the tolerance is too strict";
  } else if ((looks_singular && is_above_target) ||
             (had_complete_factors && report.relative_residual >= 1e-3)) {
    report.reason = StopReason::singular;
    if (!looks_singular)
      report.hint = "even complete factors fail, so A is singular within its precision";
  } else {
    return false;
  }
  return true;
}

}  // namespace windrow::krylov

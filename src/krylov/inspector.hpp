#pragma once

// Says how good an x is. A small computed residual is no proof, for two reasons:
//
// - Its rounding errors grow with |A| |x|, and may cancel it.
// - A few heavy rows, such as those of a penalty, may make up |b|, and hide all the others.
//
// Two probes usually rule out both. Where they do not, a thorough inspection reads the entries.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "device/call.hpp"
#include "krylov/inspector_steps.hpp"
#include "krylov/probing.hpp"
#include "vector/passes.hpp"
#include "vector/results.hpp"

namespace windrow::krylov {

/// With each row divided by its largest entry, the relative residual may be so many times rtol. So
/// rows that differ by less than this never prolong a solve.
inline constexpr double slack_for_light_rows = 32;

/// What an inspection finds.
struct Standing {
  double residual;  ///< |b − A x|, or NaN if x is not finite.
  /// How much more it may be, by rounding errors.
  double doubt = 0;
  /// The equilibrated relative residual, times |b| over the slack. 0 if it cannot matter.
  double of_light_rows = 0;
};

struct Tolerance {
  double whole;     ///< max(rtol |b|, atol)
  double absolute;  ///< A residual within it hides nothing that the caller cares for.

  bool admits(const Standing& x) const {
    const double residual = x.residual + x.doubt;
    return residual <= absolute || (residual <= whole && x.of_light_rows <= whole);
  }
};

/// For one solve. Each inspection leaves b − A x in the recurrence's `residual`.
template <class T>
class Inspector {
  using N = Number<T>;
  using Real = RealOf<T>;
  static constexpr double epsilon = std::numeric_limits<Real>::epsilon();

 public:
  /// `workspace` is one more vector.
  Inspector(System<T>& system, Recurrence<T>& recurrence, N* workspace, In<T> b, double b_norm,
            Tolerance tolerance)
      : system_(system),
        recurrence_(recurrence),
        workspace_(workspace),
        b_(b),
        b_norm_(b_norm),
        tolerance_(tolerance) {}

  /// Whether A can do without a scaling.
  bool has_moderate_scale() { return survey().exponent == 0; }

  Standing inspect(In<T> x) {
    if (is_thorough_) return inspect_thoroughly(x);
    subtract_product(x);
    const auto [residual, largest_of_x] = measure(recurrence_.residual(), as_numbers(x.data()));
    if (!std::isfinite(residual + largest_of_x)) return {not_a_number};
    // The rounding errors of a row are about its size times this.
    const double noise = epsilon * std::ldexp(largest_of_x, -survey().exponent);
    constexpr double safety = 16;
    if (residual > tolerance_.whole + safety * noise * survey().norm) return {residual};
    if (tolerance_.admits(screen(residual, noise))) return {residual};
    is_thorough_ = true;  // It overwrites the first probe's product.
    return inspect_thoroughly(x);
  }

  /// After an inspection that has found light rows: what would weigh them, and the largest of that.
  const Real* roots() const { return reinterpret_cast<const Real*>(workspace_); }
  double largest_root() const { return measure(roots(), roots()).largest; }

  /// Counts its products, and so many others, as all the work of the open call.
  void count_products(std::int64_t others) const {
    Call& call = *state_of(system_.device).open_call;
    call.flops = (products_ + others) * flops_of_product_;
    call.bytes_moved = (products_ + others) * bytes_of_product_;
  }

 private:
  static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

  struct Measures {
    double norm;
    double largest;
  };

  /// The product of A with a first probe, which stays in the workspace.
  struct Survey {
    int exponent;  ///< Of a factor on probes, which keeps their products in range.
    double norm;
  };

  const Survey& survey() {
    const auto with = [&](int exponent) {
      const MakeProbe<N> input{recurrence_.spare(0), 0, std::ldexp(Real{1}, exponent)};
      return Survey{exponent, norm(system_.device, probe(input, workspace_))};
    };
    if (survey_) return *survey_;
    const double gain = gain_from(system_, survey_.emplace(with(0)).norm);
    if (std::isnormal(gain) && std::abs(std::ilogb(gain)) <= safe_exponent<T>) return *survey_;
    return survey_.emplace(with(gain < 1 ? safe_exponent<T> : -safe_exponent<T>));
  }

  Real probe_factor() { return std::ldexp(Real{1}, survey().exponent); }

  /// A cautious estimate, from a second probe.
  Standing screen(double residual, double noise) {
    probe({recurrence_.spare(0), 1, probe_factor()}, recurrence_.spare(1));
    const double gain = gain_from(system_, survey().norm);
    const auto squares = sum_up(system_.size, 4,
                                EquilibrateByProbes<N>{{},
                                                       {workspace_, recurrence_.spare(1)},
                                                       as_numbers(b_.data()),
                                                       recurrence_.residual(),
                                                       static_cast<Real>(1 / gain),
                                                       static_cast<Real>(1 / b_norm_),
                                                       nullptr});
    if (!std::isnormal(squares.of_b)) return {not_a_number};
    // The fewer the rows, the likelier it is that both probes have missed their size.
    const double safety = std::max(8.0, 1024 / std::sqrt(static_cast<double>(system_.size)));
    return {residual, safety * noise * gain * std::sqrt(squares.of_sizes),
            std::sqrt(squares.of_r / squares.of_b) * b_norm_ / slack_for_light_rows};
  }

  Standing inspect_thoroughly(In<T> x) {
    auto* const entry_sizes = reinterpret_cast<Real*>(workspace_);
    auto* const term_sizes = reinterpret_cast<Real*>(recurrence_.spare(0));
    N* const room = recurrence_.spare(1);
    const sparse::RowReport<N> rows{system_.size,          as_numbers(x.data()),
                                    as_numbers(b_.data()), recurrence_.residual(),
                                    entry_sizes,           term_sizes};
    if (!system_.A.has_entries()) {
      estimate_rows(rows);
      subtract_product(x);
    } else {
      system_.A.report_on_rows(system_.device, rows);
      ++products_;
    }
    const auto [residual, largest_of_x] = measure(rows.residual, rows.x);
    if (!std::isfinite(residual + largest_of_x)) return {not_a_number};

    system_.for_each(EquilibrateRhs<N>{rows.b, entry_sizes, room});
    system_.for_each(WeighRows<N>{rows.residual, term_sizes, measure(room, room).norm,
                                  b_norm_ / slack_for_light_rows, entry_sizes, room});
    return {residual, doubt_about(residual, measure(term_sizes, term_sizes)),
            measure(room, room).norm};
  }

  /// A callback has no entries to read, so the sizes are the largest that several probes show.
  void estimate_rows(const sparse::RowReport<N>& rows) {
    constexpr std::uint32_t probes = 6;
    N* const input = recurrence_.spare(1);
    for (std::uint32_t seed = 0; seed < probes; ++seed) {
      probe({input, seed, probe_factor()}, rows.residual);
      system_.for_each(KeepLargest<N>{rows.residual, seed == 0, rows.entry_sizes});
      probe({input, seed, 1, rows.x}, rows.residual);
      system_.for_each(KeepLargest<N>{rows.residual, seed == 0, rows.term_sizes});
    }
  }

  /// Errors in a few rows may cancel the residual by chance. Those of many rows add to it, so they
  /// count only as a floor. A floor that the rounding of b alone would set does not count.
  double doubt_about(double residual, Measures terms) const {
    constexpr double of_double = std::numeric_limits<double>::epsilon();
    const double unit = system_.A.has_entries() ? 64 * of_double * of_double : epsilon;
    const double bound = std::max(residual + 2 * unit * terms.largest, unit * terms.norm / 4);
    return bound <= 4 * epsilon * b_norm_ ? 0 : bound - residual;
  }

  Out<T> probe(const MakeProbe<N>& input, N* image) {
    system_.for_each(input);
    multiply(system_.view(input.probe), image);
    return system_.view(image);
  }

  void subtract_product(In<T> x) {
    const Out<T> r = system_.view(recurrence_.residual());
    multiply(x, recurrence_.residual());
    linear_sum(system_.device, -1, r, 1, b_, r);
  }

  void multiply(In<T> x, N* y) {
    Call& call = *state_of(system_.device).open_call;
    call.flops = call.bytes_moved = 0;
    system_.A.apply(system_.device, x, system_.view(y));
    flops_of_product_ = call.flops;
    bytes_of_product_ = call.bytes_moved;
    ++products_;
  }

  /// The norm of the first, and the largest part in the second.
  template <class V>
  Measures measure(const V* squared, const V* searched) const {
    const auto sum = sum_up(system_.size * (is_complex<V> ? 2 : 1), 2,
                            FindNormAndLargest<Real>{{},
                                                     reinterpret_cast<const Real*>(squared),
                                                     reinterpret_cast<const Real*>(searched),
                                                     nullptr});
    return {sum.squares.root(), sum.largest};
  }

  template <class Operation, class Sum = typename Operation::Sum>
  Sum sum_up(std::int64_t length, int vectors, Operation operation) const {
    Sum sum{};
    vector::deliver(system_.device, host_view(&sum, 1), [&](Sum* total) {
      operation.total = total;
      vector::reduce(system_.device, {.length = length, .vectors_per_item = vectors}, operation);
    });
    return sum;
  }

  System<T>& system_;
  Recurrence<T>& recurrence_;
  N* workspace_;
  In<T> b_;
  double b_norm_;
  Tolerance tolerance_;

  std::optional<Survey> survey_;
  bool is_thorough_ = false;
  std::int64_t products_ = 0;
  std::int64_t flops_of_product_ = 0;
  std::int64_t bytes_of_product_ = 0;
};

}  // namespace windrow::krylov

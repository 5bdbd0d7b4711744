#pragma once

#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <limits>
#include <stdexcept>

#include "suites/vector_cases.hpp"

namespace windrow::bench {

/// Checks every sum, and both ends and the middle of every output.
template <class T>
class VectorReference {
  using Wide = std::conditional_t<std::is_floating_point_v<T>, double, std::complex<double>>;
  using enum VectorOperation;

 public:
  VectorReference(VectorSet<T>& on, const VectorCase& recipe) : on_(on), recipe_(recipe) {
    if (recipe.writes > 0) return;
    const bool one = recipe.operation == dot || recipe.operation == norm;
    sums_.resize(one ? 1 : list_size);
#pragma omp parallel for
    for (int j = 0; j < std::ssize(sums_); ++j) sums_[j] = sum(j);
  }

  void spoil_outputs() const {
    fill(on_.device, 1e30F, on_.results);
    windrow::fill_each(on_.device, 1e30F, std::span(on_.Z).first(recipe_.outputs()));
  }

  void check(const std::string& contender) const {
    const std::vector<T> results = on_.results.to_host();
    // Norms are real, so they lie closer together.
    const auto* reals = reinterpret_cast<const RealPart<T>*>(results.data());
    const bool dots = recipe_.operation == dot || recipe_.operation == dot_multi;
    for (std::size_t j = 0; j < sums_.size(); ++j) {
      compare(contender, dots ? results[j] : reals[j], sums_[j],
              dots ? std::sqrt(on_.length) : std::abs(sums_[j]));
    }
    const std::int64_t window = std::min<std::int64_t>(on_.length, 3000);
    for (int out = 0; out < recipe_.outputs(); ++out) {
      for (const std::int64_t first :
           {0 * window, (on_.length - window) / 2, on_.length - window}) {
        const VectorView<T> part(on_.Z[out].data() + first, window, on_.device.memory());
        const std::vector<T> z = Array<T>(on_.device, part).to_host();
        for (int i = 0; i < window; ++i) compare(contender, z[i], element(out, first + i), 1);
      }
    }
  }

 private:
  Wide c(int k) const { return on_.c[k]; }
  Wide x(int j, std::int64_t i) const { return on_.host_x(j)[i]; }
  Wide y(int j, std::int64_t i) const { return on_.host_y(j)[i]; }

  Wide element(int out, std::int64_t i) const {
    Wide total = 0;
    switch (recipe_.operation) {
      case linear_combination:
        for (int k = 0; k < list_size; ++k) total += c(k) * x(k, i);
        return total;
      case linear_combination_each:
        for (int k = 0; k < grid_rows; ++k) total += c(k) * y(k * list_size + out, i);
        return total;
      case scale_add_multi:
        return c(out) * y(on_.single, i) + y(out, i);
      case scale_add_multi_each:
        return c(out / list_size) * x(out % list_size, i) + y(out, i);
      case scale_each:
        return c(out) * x(out, i);
      case fill_each:
        return c(0);
      default:
        return c(0) * x(out, i) + c(1) * y(out, i);
    }
  }

  Wide sum(int j) const {
    // Weights and masks are real: the first half of a complex vector's parts.
    const auto real = [&](int k) { return reinterpret_cast<const RealPart<T>*>(on_.host_y(k)); };
    const VectorOperation operation = recipe_.operation;
    Wide total = 0;
    for (std::int64_t i = 0; i < on_.length; ++i) {
      if (operation == dot || operation == dot_multi) {
        Wide left = y(on_.single, i);
        if constexpr (!std::is_floating_point_v<T>) left = std::conj(left);
        total += left * x(j, i);
      } else if (operation == norm) {
        total += std::norm(x(j, i));
      } else if (operation == wrms_norms || real(on_.single)[i] > 0) {
        total += std::norm(x(j, i) * double{real(j)[i]}) / static_cast<double>(on_.length);
      }
    }
    return operation == dot || operation == dot_multi ? total : std::sqrt(total);
  }

  void compare(const std::string& contender, Wide found, Wide expected, double size) const {
    const double tolerance = sizeof(RealPart<T>) == sizeof(float) ? 1e-5 : 1e-10;
    if (std::abs(found - expected) <= tolerance * size) return;
    throw std::runtime_error(fmt::format("{} is wrong in {}: {}, not {}", contender, recipe_.name,
                                         std::real(found), std::real(expected)));
  }

  VectorSet<T>& on_;
  const VectorCase& recipe_;
  std::vector<Wide> sums_;
};

}  // namespace windrow::bench

#pragma once

// What products with random vectors show of a system. They work for every kind of operator, and
// use the vectors that a recurrence leaves free between its rounds.

#include <cmath>
#include <complex>
#include <cstdlib>
#include <limits>

#include "krylov/recurrence.hpp"
#include "krylov/system.hpp"

namespace windrow::krylov {

/// A map that multiplies norms by 2 to no more than this, up or down, leaves its dots in range.
template <class T>
inline constexpr int safe_exponent = std::numeric_limits<RealOf<T>>::max_exponent / 4;

/// Roughly, what a map has multiplied a probe by.
template <class T>
double gain_from(const System<T>& system, double norm_of_image) {
  return norm_of_image / std::sqrt(static_cast<double>(system.size));
}

/// Chooses the powers of two of the system's scaling, whose roots are set.
template <class T>
void fit_scaling(System<T>& system, Recurrence<T>& recurrence) {
  auto* const u = recurrence.spare(0);
  auto* const v = recurrence.spare(1);
  const auto fit = [&](int& exponent, const auto& image_of_probe) {
    for (int tries = 0; tries < 2; ++tries) {
      system.for_each(MakeProbe<Number<T>>{u, 0});
      const double gain = gain_from(system, norm(system.device, system.view(image_of_probe())));
      if (std::isnormal(gain)) return static_cast<void>(exponent -= std::ilogb(gain) / 2);
      exponent = gain < 1 ? safe_exponent<T> : -safe_exponent<T>;
    }
    exponent = 0;  // The map is zero or not finite, as the method will find.
  };

  Scaling<RealOf<T>>& scaling = system.scaling;
  if (system.is_preconditioned()) fit(scaling.of_M, [&] { return system.precondition(u, v); });
  fit(scaling.of_A, [&] {
    auto* const z = system.precondition(u, v);
    system.multiply(z, z == u ? v : u);
    return z == u ? v : u;
  });
  // Scaling costs passes over the vectors, and a preconditioner often undoes the scale of A.
  if (scaling.roots == nullptr && std::abs(scaling.of_M) <= safe_exponent<T> &&
      2 * std::abs(scaling.of_A + scaling.of_M) <= safe_exponent<T>) {
    scaling = {};
  }
}

/// Whether u · B v differs from the conjugate of v · B u, for B the matrix or the preconditioner,
/// by far more than rounding explains.
template <class T>
bool is_asymmetric(System<T>& system, Recurrence<T>& recurrence) {
  const double threshold = sizeof(RealOf<T>) == sizeof(float) ? 1e-3 : 1e-6;
  auto* const u = recurrence.spare(0);
  auto* const v = recurrence.spare(1);
  auto* const image = recurrence.residual();
  system.for_each(MakeProbe<Number<T>>{u, 0});
  system.for_each(MakeProbe<Number<T>>{v, 1});
  for (auto* const probe : {u, v}) system.null_space.project(system.device, system.view(probe));
  const auto differs = [&](const auto& apply) {
    apply(v);
    const T one_way = dot(system.device, system.view(u), system.view(image));
    apply(u);
    const T other_way = dot(system.device, system.view(image), system.view(v));
    return std::abs(one_way - other_way) > threshold * norm(system.device, system.view(image));
  };
  return differs([&](auto* x) { system.multiply(x, image); }) ||
         (system.is_preconditioned() && !system.M->is_rough() &&
          differs([&](auto* x) { system.precondition(x, image); }));
}

}  // namespace windrow::krylov

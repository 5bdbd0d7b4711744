#pragma once

// Maps that a solve runs seldom, or that need the index of an element. Each is called with one.

#include <cstdint>
#include <limits>
#include <variant>

#include "core/scalars.hpp"
#include "windrow/device.hpp"

namespace windrow::krylov {

/// A probe: numbers of random sign from 1/2 to 1, the same on every device, times a factor and
/// perhaps times the elements of a vector.
template <class N>
struct MakeProbe {
  N* probe;
  std::uint32_t seed;
  RealOf<N> factor = 1;
  const N* pattern = nullptr;

  WINDROW_INLINE void operator()(std::int64_t i) const {
    std::uint32_t hash = (static_cast<std::uint32_t>(i) + (seed + 1) * 0x9e3779b9U) * 0x2c1b3c6dU;
    hash = (hash ^ hash >> 15) * 0x297a2d39U;
    hash = (hash ^ hash >> 14) * 0x85ebca6bU;
    constexpr std::uint32_t sign_and_fraction = 0x807fffff;
    const RealOf<N> number =
        factor * same_bits<float>((hash & sign_and_fraction) | same_bits<std::uint32_t>(0.5F));
    probe[i] = pattern != nullptr ? times_real(number, pattern[i]) : from_real<N>(number);
  }
};

/// sizes[i] = the largest |y[i]| so far.
template <class N>
struct KeepLargest {
  const N* y;
  bool is_first;
  RealOf<N>* sizes;

  WINDROW_INLINE void operator()(std::int64_t i) const {
    sizes[i] = larger<RealOf<N>>(is_first ? 0 : sizes[i], rough_modulus(y[i]));
  }
};

/// What b would be if each row were divided by its largest entry.
template <class N>
struct EquilibrateRhs {
  const N* b;
  const RealOf<N>* entry_sizes;
  N* quotients;

  WINDROW_INLINE void operator()(std::int64_t i) const {
    quotients[i] = entry_sizes[i] > 0 ? over_real(b[i], entry_sizes[i]) : N{};
  }
};

/// Finds how many times lighter than b each row is, and multiplies its residual by that. It then
/// replaces the row's size by the root of its weight, √(1 + lightness²), for krylov/scaling.hpp.
template <class N>
struct WeighRows {
  using Real = RealOf<N>;
  static constexpr double most_lightness = std::numeric_limits<Real>::max() / 4;

  const N* residual;
  const Real* term_sizes;
  double size_of_x;  ///< As b suggests it: the norm of what EquilibrateRhs gives.
  double size_of_b;
  Real* entry_sizes;
  N* weighted;

  WINDROW_INLINE void operator()(std::int64_t i) const {
    // A row whose terms are large is not light, and could not be asked for a smaller residual.
    const double size = larger<double>(entry_sizes[i] * size_of_x, term_sizes[i]);
    const auto lightness =
        static_cast<Real>(size > 0 ? smaller(size_of_b / size, most_lightness) : 0);
    weighted[i] = times_real(lightness, residual[i]);
    entry_sizes[i] = square_root(hypotenuse(lightness, Real{1}));
  }
};

/// y[i] = factor × roots[i] ^ power × x[i], for a power from −2 to 2.
template <class N>
struct Rescale {
  const N* x;
  RealOf<N> factor;
  const RealOf<N>* roots;
  int power;
  N* y;

  WINDROW_INLINE void operator()(std::int64_t i) const {
    RealOf<N> whole = factor;
    for (int k = 0; k < power; ++k) whole *= roots[i];
    for (int k = 0; k > power; --k) whole /= roots[i];
    y[i] = times_real(whole, x[i]);
  }
};

template <class N>
struct NegateConjugate {
  N* x;

  WINDROW_INLINE void operator()(std::int64_t i) const { x[i] = -conjugate(x[i]); }
};

/// y[i] = x[order[i]], or the way `back`.
template <class N>
struct Permute {
  const N* x;
  const std::int32_t* order;
  bool back;
  N* y;

  WINDROW_INLINE void operator()(std::int64_t i) const {
    y[back ? order[i] : i] = x[back ? i : order[i]];
  }
};

template <class N>
using Elementwise = std::variant<MakeProbe<N>, KeepLargest<N>, EquilibrateRhs<N>, WeighRows<N>,
                                 Rescale<N>, NegateConjugate<N>, Permute<N>>;

template <class N>
void for_each_element(const Device& device, std::int64_t count, const Elementwise<N>& map);

template <class Executor, class N>
void run_elementwise(const Executor& exec, std::int64_t count, const Elementwise<N>& map);

}  // namespace windrow::krylov

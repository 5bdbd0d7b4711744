#pragma once

// The operations of an N_Vector that the library lacks. vector/work.hpp says what they are made of.

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/arithmetic.hpp"
#include "real.hpp"
#include "vector/reductions.hpp"
#include "vector/work.hpp"

namespace windrow::nvector {

using vector::Items;

inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();
inline constexpr Real largest_real = std::numeric_limits<Real>::max();

/// `condition ? a : b` by bits, which keeps a loop in vector instructions.
WINDROW_INLINE Real pick(bool condition, Real a, Real b) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  return same_bits<Real>(same_bits<Bits>(zero_unless(condition, a)) |
                         same_bits<Bits>(zero_unless(!condition, b)));
}

/// Never divides by zero, since the program may trap that.
WINDROW_INLINE Real quotient_or(Real otherwise, Real numerator, Real denominator) {
  const bool defined = denominator != 0;
  return pick(defined, numerator / pick(defined, denominator, 1), otherwise);
}

/// z[i] = rule(x[i]) or rule(x[i], y[i]).
template <class Rule>
struct Elementwise {
  Rule rule;
  const Real* x;
  const Real* y;
  Real* z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/) const {
    const Rule local = rule;  // A store could change the member, for all that a compiler knows.
    const auto first = tile.load(x);
    if constexpr (Rule::inputs == 1) {
      tile.store(z, [&](int e) { return local(first[e]); });
    } else {
      const auto second = tile.load(y);
      tile.store(z, [&](int e) { return local(first[e], second[e]); });
    }
  }
};

struct Magnitude {
  static constexpr int inputs = 1;
  WINDROW_INLINE Real operator()(Real x) const { return magnitude(x); }
};

struct Inverse {
  static constexpr int inputs = 1;
  WINDROW_INLINE Real operator()(Real x) const { return 1 / x; }
};

struct Shift {
  static constexpr int inputs = 1;
  Real by;
  WINDROW_INLINE Real operator()(Real x) const { return x + by; }
};

struct Reaches {
  static constexpr int inputs = 1;
  Real threshold;
  WINDROW_INLINE Real operator()(Real x) const {
    return zero_unless(magnitude(x) >= threshold, Real{1});
  }
};

struct Quotient {
  static constexpr int inputs = 2;
  WINDROW_INLINE Real operator()(Real x, Real y) const { return x / y; }
};

struct ScaledSum {
  static constexpr int inputs = 2;
  Real factor;
  Real sign;
  WINDROW_INLINE Real operator()(Real x, Real y) const { return factor * (x + sign * y); }
};

/// Rounds both products, as the serial vector does.
struct UnfusedSum {
  static constexpr int inputs = 2;
  Real a;
  Real b;
  WINDROW_INLINE Real operator()(Real x, Real y) const { return a * x + b * y; }
};

/// A Sum that keeps the least number. NaN stands for none, and loses to any.
struct Least {
  Real value;

  WINDROW_INLINE Least operator+(Least other) const {
    return {pick((other.value < value) | __builtin_isnan(value), other.value, value)};
  }
};

/// The base of a reduction that finds the least of some numbers.
struct FindsLeast {
  using Sum = Least;
  WINDROW_INLINE static Least none() { return {not_a_number}; }

  WINDROW_INLINE static Real value_or(Real otherwise, Least least) {
    return __builtin_isnan(least.value) ? otherwise : least.value;
  }
};

struct Minimum : FindsLeast {
  const Real* x;  ///< Null if it is empty.
  Real* result;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto values = tile.load(x);
    add(0, [&](int e, Least least) { return least + Least{values[e]}; });
  }

  /// As in the serial vector, a NaN counts only in the first place.
  WINDROW_INLINE void finish(int /*item*/, Least total) const {
    *result = x != nullptr && __builtin_isnan(*x) ? *x : value_or(largest_real, total);
  }
};

struct MaxNorm : FindsLeast {
  const Real* x;
  Real* result;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto values = tile.load(x);
    add(0, [&](int e, Least least) { return least + Least{-magnitude(values[e])}; });
  }

  WINDROW_INLINE void finish(int /*item*/, Least total) const {
    *result = magnitude(value_or(0, total));
  }
};

struct MinQuotient : FindsLeast {
  const Real* numerators;
  const Real* denominators;
  Real* result;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto above = tile.load(numerators);
    const auto below = tile.load(denominators);
    add(0, [&](int e, Least least) {
      return least + Least{quotient_or(not_a_number, above[e], below[e])};
    });
  }

  WINDROW_INLINE void finish(int /*item*/, Least total) const {
    *result = value_or(largest_real, total);
  }
};

struct L1Norm : vector::Adds<Real> {
  const Real* x;
  Real* result;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto values = tile.load(x);
    add(0, [&](int e, Real sum) { return sum + magnitude(values[e]); });
  }

  WINDROW_INLINE void finish(int /*item*/, Real total) const { *result = total; }
};

/// z[i] = 1 / x[i], except where x[i] is zero. The result counts those places.
struct InvertNonzeros : vector::Adds<Real> {
  const Real* x;
  Real* z;
  Real* result;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto values = tile.load(x);
    const auto old = tile.load(z);
    add(0, [&](int e, Real sum) { return sum + zero_unless(values[e] == 0, Real{1}); });
    tile.store(z, [&](int e) { return quotient_or(old[e], 1, values[e]); });
  }

  WINDROW_INLINE void finish(int /*item*/, Real total) const { *result = total; }
};

/// marks[i] = 1 where x[i] breaks its constraint, and 0 elsewhere. The result counts the ones.
struct MarkViolations : vector::Adds<Real> {
  static constexpr int held_bytes = 3 * sizeof(Real);

  const Real* constraints;
  const Real* x;
  Real* marks;
  Real* result;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto kinds = tile.load(constraints);
    const auto values = tile.load(x);
    auto mark = tile.make([&](int e) { return zero_unless(breaks(kinds[e], values[e]), Real{1}); });
    add(0, [&](int e, Real sum) { return sum + mark[e]; });
    tile.store(marks, [&](int e) { return mark[e]; });
  }

  /// ±1 asks for that sign or zero, and ±2 for that sign.
  WINDROW_INLINE static bool breaks(Real kind, Real value) {
    const Real strength = magnitude(kind);
    const Real agreement = kind * value;
    return ((strength > Real{0.5}) & (agreement < 0)) | ((strength > Real{1.5}) & (agreement == 0));
  }

  WINDROW_INLINE void finish(int /*item*/, Real total) const { *result = total; }
};

}  // namespace windrow::nvector

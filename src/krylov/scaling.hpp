#pragma once

#include <cstdint>

namespace windrow::krylov {

/// How the system that a method sees differs from the caller's. With a diagonal matrix W of roots,
/// it multiplies by 4^of_A W^left A W^right, and preconditions with 4^of_M W^-right M W^-left.
///
/// The powers of two keep a very large or very small A from overflowing, and change no other bit.
/// The roots give light rows the weight that they need to be solved at all.
template <class Real>
struct Scaling {
  int of_A = 0;
  int of_M = 0;
  const Real* roots = nullptr;
  int left = 0;
  int right = 0;

  bool is_identity() const { return of_A == 0 && of_M == 0 && roots == nullptr; }

  /// Graphs are valid while this stays the same.
  std::int64_t revision() const { return (of_A * (std::int64_t{1} << 16) + of_M) * 4 + left; }
};

}  // namespace windrow::krylov

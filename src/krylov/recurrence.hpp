#pragma once

#include <cstdint>
#include <optional>

#include "krylov/progress.hpp"
#include "krylov/vectors.hpp"

namespace windrow::krylov {

template <class T>
struct Iterates {
  Number<T>* last;
  Number<T>* best = nullptr;  ///< An earlier one, if that had the smallest residual.
};

/// A Krylov method, with its workspace. In a round it solves A x = r from x = 0, for a residual r
/// whose norm is about 1. krylov/rounds.hpp does the rest.
template <class T>
class Recurrence {
 public:
  Recurrence() = default;
  Recurrence(const Recurrence&) = delete;
  Recurrence& operator=(const Recurrence&) = delete;
  virtual ~Recurrence() = default;

  /// The most iterations of a round. Without such a limit, all iterations queue the same work.
  virtual std::optional<std::int64_t> restart() const { return {}; }
  virtual int products_per_iteration() const { return 1; }
  virtual bool needs_symmetry() const { return false; }

  /// Where r is to be put before a round.
  virtual Number<T>* residual() = 0;
  virtual void start(RealOf<T> residual_norm) = 0;
  /// Makes the next round take another path from the same r, if the method has one.
  virtual bool vary_next_round() { return false; }
  /// Queues an iteration of the round, and does not wait.
  virtual void iterate(std::int64_t index) = 0;
  /// Ends a round that has done at least one iteration. The iterates are apart from `residual`.
  virtual Iterates<T> finish(const Progress<RealOf<T>>& progress) = 0;
  /// Those that carry a round from one iteration to the next.
  virtual Vectors<Number<T>>& vectors() = 0;
  /// Vector 0 or 1 of two others, which are free between rounds.
  virtual Number<T>* spare(int index) = 0;
};

}  // namespace windrow::krylov

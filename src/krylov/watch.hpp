#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/portable.hpp"

namespace windrow::krylov {

/// Follows the residual of a solve, and says how long it is likely to go on.
class Watch {
 public:
  /// The iterations between two looks, which is what a GPU replays from one graph.
  static constexpr std::int64_t interval = 10;

  Watch(double start, double target) : least_{logarithm(start)}, target_(logarithm(target)) {}

  void look(double residual) {
    const double now = logarithm(residual);
    // The solver has found that heavy rows hide the others, and shows a weighted residual.
    if (least_.back() <= target_ && now > target_) least_.resize(1);
    least_.push_back(smaller(least_.back(), now));
  }

  /// If the smallest residual goes on falling as it did in the second half so far.
  double iterations_to_go() const {
    const std::size_t middle = (least_.size() - 1) / 2;
    const double gained = least_[middle] - least_.back();
    if (!(gained > 0)) return HUGE_VAL;
    return static_cast<double>((least_.size() - 1 - middle) * interval) *
           (least_.back() - target_) / gained;
  }

 private:
  /// Up to a factor and an offset, and within 0.09 of a binary digit. Unlike std::log, it is the
  /// same on every machine, and so are the choices that follow from it.
  static double logarithm(double value) {
    return static_cast<double>(same_bits<std::int64_t>(value));
  }

  std::vector<double> least_;
  double target_;
};

}  // namespace windrow::krylov

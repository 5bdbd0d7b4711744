#pragma once

// Solves a system as the user's settings ask, and records how that went.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "operands.hpp"
#include "solve_settings.hpp"

namespace windrow::cli {

struct LinearSystem {
  AnyMatrix A;
  io::AnyVectors b;
  std::optional<io::AnyVectors> guess;
  io::AnyVectors near_null_space = {};
  io::AnyVectors null_space = {};
};

/// As in "cg with amg, 12 iterations: converged".
std::string summarise(const Attempt& attempt);

struct Solution {
  io::AnyVector x;
  std::vector<SolveReport> reports;  ///< For each column of b.
  /// This and `b_norm` are of the first column that has not converged, or else of the first.
  SolveReport report;
  // Of the last attempt's preconditioner.
  std::optional<std::int64_t> singular_row;
  std::vector<LevelStatistics> levels;
  std::optional<FactorStatistics> factors;
  double b_norm = 0;
  double seconds = 0;

  double relative(double norm) const { return b_norm == 0 ? 0 : norm / b_norm; }
};

/// x is complex if A, b or the guess is. A terminal is shown the progress.
Solution find_solution(const Device& device, const LinearSystem& system,
                       const SolveSettings& settings);

/// Whether the solve failed and left x at zero, at the guess, or without a finite residual.
bool gained_nothing(const LinearSystem& system, const Solution& solution);

}  // namespace windrow::cli

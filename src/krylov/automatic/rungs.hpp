#pragma once

// What an automatic solve may try, from the cheapest to the strongest. All of it follows from A and
// the options alone, so the choices are the same on every device.
//
// *Work* is counted in the entries that a product would read in the same time. The factors that
// turn other things into work are round figures, from one core of an x86-64 CPU.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "csr/traits.hpp"
#include "windrow/solve.hpp"

namespace windrow::krylov {

struct Findings {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  std::optional<sparse::Traits> traits = {};  ///< A callback has none.
  int block_size = 1;
  std::int64_t uniform_layers = 0;  ///< If A is a large stencil whose diagonal dominates.

  /// Complete factors of a smaller matrix take no more than seconds.
  bool is_large() const { return rows > 10'000; }
  bool may_be_definite() const { return traits && traits->definite_sign() != 0; }
};

/// One preconditioner, and the methods to try with it.
struct Rung {
  enum class Kind { named, saddle_point, level_zero, threshold };

  Kind kind;
  std::string preconditioner;
  std::string why;
  /// The next comes in only if one does not suit the matrix, or breaks down.
  std::vector<Method> methods;
  /// For its set-up and its iterations, if it suits A. For complete factors, that of their order.
  double work = 0;
  double drop_tolerance = 0;
  /// So many iterations are not judged, since the residual is known to start on a plateau.
  double patience = 0;

  bool is_complete() const { return kind == Kind::threshold && drop_tolerance == 0; }
};

std::vector<Rung> rungs_for(const Findings& A, const AutoOptions& options);

/// What the first choice says of A before its `why`.
std::string opening_for(const Findings& A);

/// For complete factors, once their order is known.
double work_to_factor(const Findings& A, double multiplications, double entries);

}  // namespace windrow::krylov

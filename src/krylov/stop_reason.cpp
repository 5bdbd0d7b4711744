#include "windrow/solve.hpp"

namespace windrow {
namespace {

struct Wording {
  const char* name;
  const char* description;
};

Wording wording_of(StopReason reason) {
  switch (reason) {
    case StopReason::converged:
      return {"converged", "converged"};
    case StopReason::zero_rhs:
      return {"zero_rhs", "b is zero, and so is x"};
    case StopReason::iteration_limit:
      return {"iteration_limit", "the iteration limit was reached"};
    case StopReason::stagnated:
      return {"stagnated", "the true residual stagnated"};
    case StopReason::breakdown:
      return {"breakdown", "the method broke down"};
    case StopReason::indefinite:
      return {"indefinite", "the matrix or the preconditioner is indefinite or singular"};
    case StopReason::not_finite:
      return {"not_finite", "a NaN or an Inf was met"};
    case StopReason::zero_diagonal:
      return {"zero_diagonal", "the diagonal has a zero or a singular block"};
    case StopReason::cancelled:
      return {"cancelled", "cancelled"};
    case StopReason::callback_failed:
      return {"callback_failed", "a callback failed"};
    case StopReason::not_symmetric:
      return {"not_symmetric", "the matrix or the preconditioner is not symmetric"};
    case StopReason::too_slow:
      return {"too_slow", "it was converging too slowly"};
    case StopReason::singular:
      return {"singular", "the matrix is singular, and no x fits b"};
  }
  return {"unknown", "no known reason"};
}

}  // namespace

const char* describe(StopReason reason) { return wording_of(reason).description; }
const char* reason_name(StopReason reason) { return wording_of(reason).name; }

}  // namespace windrow

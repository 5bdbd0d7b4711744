#pragma once

#include "harness/problem.hpp"
#include "harness/run.hpp"

namespace windrow::bench {

/// Reports a Matrix against the peers, once for each tuning. `blank` names the suite and the case.
template <class T>
void time_matrix(const Run& run, const Result& blank, const Problem<T>& problem);

/// Adds to `result`, with no tuning, the times of a Matrix of floats with vectors of doubles, of
/// one of doubles that are all floats, and of one with few distinct values.
void time_narrow_values(const Run& run, Problem<double> problem, Result& result);

}  // namespace windrow::bench

#pragma once

#include "problem.hpp"
#include "run.hpp"

namespace windrow::bench {

/// Reports a Matrix against the peers, once for each tuning. `blank` names the suite and the case.
template <class T>
void time_matrix(const Run& run, const Result& blank, const Problem<T>& problem);

}  // namespace windrow::bench

#pragma once

#include "harness/problem.hpp"
#include "harness/run.hpp"

namespace windrow::bench {

/// Reports, once for each tuning, what it costs to build and update a Matrix from arrays that are
/// on its device. `tenth` is the same problem with about a tenth of the entries.
template <class T>
void time_setup(const Run& run, const Result& blank, const Problem<T>& problem,
                const Problem<T>& tenth);

}  // namespace windrow::bench

#pragma once

#include "harness/problem.hpp"
#include "harness/run.hpp"

namespace windrow::bench {

/// Reports a CsrView and SellViews against the peers that need no set-up, on the same arrays.
template <class T>
void time_views(const Run& run, const Result& blank, const Problem<T>& problem);

}  // namespace windrow::bench

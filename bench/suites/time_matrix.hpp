#pragma once

#include "harness/problem.hpp"
#include "harness/run.hpp"

namespace windrow::bench {

template <class T>
Result blank_result(const Run& run, const char* suite, const std::string& name, const char* type,
                    const Problem<T>& problem) {
  constexpr std::int64_t large_entries = 20'000'000;
  Result result;
  result.suite = suite;
  result.name = name;
  result.type = type;
  result.entries = problem.entries();
  result.large = problem.entries() >= large_entries;
  result.floor_us = 1e6 * static_cast<double>(problem.floor_bytes()) / run.bytes_per_second;
  return result;
}

/// Reports a Matrix against the peers, once for each tuning. `blank` names the suite and the case.
template <class T>
void time_matrix(const Run& run, const Result& blank, const Problem<T>& problem);

/// Adds to `result`, with no tuning, the times of a Matrix of floats with vectors of doubles, of
/// one of doubles that are all floats, and of one with few distinct values.
void time_narrow_values(const Run& run, Problem<double> problem, Result& result);

}  // namespace windrow::bench

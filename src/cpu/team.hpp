#pragma once

// The threads behind cpu::run_team.
//
// A job is cut into shares. The calling thread offers one to each helper, does its own, and then
// takes back those that no helper has started. So it never waits for a helper that has no core,
// that the system has refused, or that a fork has left behind. OpenMP's threads wait in all three
// cases, so they are used only where they are running already (cpu/openmp_standin.hpp).

#include "windrow/export.h"

namespace windrow::cpu {

struct SharedJob {
  void (*run_share)(const void* context, int index, int count);
  const void* context;
  int count;
};

/// Returns when each share has run, on whichever thread.
WINDROW_API void run_on_team(const SharedJob& job) noexcept;

/// What the affinity mask and OMP_NUM_THREADS allow.
int default_threads();

}  // namespace windrow::cpu

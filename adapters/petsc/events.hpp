#pragma once

// The plug-in's lines in -log_view.

#include <petscmat.h>

#include "failure.hpp"

namespace windrow::petsc {

inline PetscLogEvent check_event;
inline PetscLogEvent analysis_event;
inline PetscLogEvent update_event;
inline PetscLogEvent product_event;

inline void register_events() {
  check(PetscLogEventRegister("WindrowCheck", MAT_CLASSID, &check_event));
  check(PetscLogEventRegister("WindrowAnalyse", MAT_CLASSID, &analysis_event));
  check(PetscLogEventRegister("WindrowUpdate", MAT_CLASSID, &update_event));
  check(PetscLogEventRegister("WindrowMult", MAT_CLASSID, &product_event));
}

/// Logs `event` for as long as the result lives.
[[nodiscard]] inline auto logged(PetscLogEvent event, Mat A) {
  check(PetscLogEventBegin(event, A, nullptr, nullptr, nullptr));
  return AtScopeEnd([=] { return PetscLogEventEnd(event, A, nullptr, nullptr, nullptr); });
}

}  // namespace windrow::petsc

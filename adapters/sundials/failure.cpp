#include "failure.hpp"

#include <cstdio>

namespace {

// Of a fixed size, because the failure may be that memory has run out.
thread_local char first_failure[512];

}  // namespace

void windrow::nvector::record_failure(const char* function, const char* cause) noexcept {
  if (first_failure[0] != '\0') return;
  std::snprintf(first_failure, sizeof(first_failure), "%s: %s", function, cause);
}

const char* N_VGetFailure_Windrow() { return first_failure[0] != '\0' ? first_failure : nullptr; }

void N_VClearFailure_Windrow() { first_failure[0] = '\0'; }

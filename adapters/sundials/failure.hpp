#pragma once

// The C boundary, where exceptions become a record and a return value.

#include <exception>
#include <new>

#include "core/fail.hpp"
#include "windrow/sundials.h"

namespace windrow::nvector {

#if SUNDIALS_VERSION_MAJOR >= 7
inline constexpr int failed = SUN_ERR_OP_FAIL;
#else
inline constexpr int failed = -1;
#endif

/// Does nothing if the thread already has one.
void record_failure(const char* function, const char* cause) noexcept;

/// Runs `job`, and returns 0 or `failed`.
template <class Job>
int status_of(const char* function, const Job& job) noexcept {
  try {
    job();
    return 0;
  } catch (const std::bad_alloc&) {
    record_failure(function, "out of host memory");
  } catch (const std::exception& error) {
    record_failure(function, error.what());
  } catch (...) {
    record_failure(function, "an exception of unknown type");
  }
  return failed;
}

/// Returns what `job` does, or null or false if it fails.
template <class Job>
auto result_of(const char* function, const Job& job) noexcept {
  decltype(job()) result{};
  status_of(function, [&] { result = job(); });
  return result;
}

template <class Options>
Options options_or_defaults(const Options* given) {
  if (given == nullptr) return {};
  if (given->size == sizeof(Options)) return *given;
  fail(ErrorCode::invalid_argument, "options.size is ", given->size, ", but must be ",
       sizeof(Options));
}

}  // namespace windrow::nvector

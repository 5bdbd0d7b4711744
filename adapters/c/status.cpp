#include "status.hpp"

#include <array>
#include <cstdio>
#include <new>

#include "windrow/error.hpp"
#include "windrow/version.hpp"

namespace windrow::c {
namespace {

// Of a fixed size, so that it can report a lack of memory.
thread_local std::array<char, 1024> last_error{};

windrow_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return WINDROW_INVALID_ARGUMENT;
    case ErrorCode::invalid_matrix:
      return WINDROW_INVALID_MATRIX;
    case ErrorCode::wrong_memory:
      return WINDROW_WRONG_MEMORY;
    case ErrorCode::out_of_memory:
      return WINDROW_OUT_OF_MEMORY;
    case ErrorCode::device_unavailable:
      return WINDROW_DEVICE_UNAVAILABLE;
    case ErrorCode::device_failure:
      return WINDROW_DEVICE_FAILURE;
    case ErrorCode::not_prepared:
      return WINDROW_NOT_PREPARED;
    case ErrorCode::not_finite:
      return WINDROW_NOT_FINITE;
    case ErrorCode::callback_failed:
      return WINDROW_CALLBACK_FAILED;
    case ErrorCode::bad_file:
    case ErrorCode::write_failed:
      break;
  }
  return WINDROW_UNEXPECTED;
}

}  // namespace

windrow_status record_failure(const char* function) noexcept {
  const auto record = [&](windrow_status status, const char* cause) {
    std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, cause);
    return status;
  };
  try {
    throw;
  } catch (const Error& error) {
    std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
    return status_of(error.code());
  } catch (const Misuse& misuse) {
    return record(WINDROW_INVALID_ARGUMENT, misuse.what());
  } catch (const std::bad_alloc&) {
    return record(WINDROW_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& other) {
    return record(WINDROW_UNEXPECTED, other.what());
  } catch (...) {
    return record(WINDROW_UNEXPECTED, "an unknown exception");
  }
}

}  // namespace windrow::c

const char* windrow_last_error() { return windrow::c::last_error.data(); }

const char* windrow_version() { return windrow::version(); }

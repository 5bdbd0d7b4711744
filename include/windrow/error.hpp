#pragma once

#include <stdexcept>
#include <string>

#include "windrow/export.h"

namespace windrow {

enum class ErrorCode {
  invalid_argument = 1,  ///< A shape, pointer, overlap or option is wrong.
  invalid_matrix,        ///< Offsets fall, or an index is out of range.
  wrong_memory,          ///< Host memory was given to a GPU, or the reverse.
  out_of_memory,         ///< The message gives the size asked for.
  device_unavailable,    ///< No such device in this build or on this machine.
  device_failure,        ///< The GPU runtime reported an error.
  not_prepared,          ///< The call cannot be captured in a graph until it is prepared.
  not_finite,            ///< The check of numerics found a NaN or an Inf.
  bad_file,              ///< An input file is missing, damaged or malformed.
  write_failed,          ///< An output file could not be written.
  callback_failed,       ///< The caller's callback returned false outside a solve.
};

/// What Windrow throws. The Device and the operands stay usable after it.
class WINDROW_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace windrow

#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "windrow/error.hpp"

namespace windrow::io {

/// Why bytes could not be read. It becomes an Error with the file, and with the line of a text.
class ReadFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The archive may be sound, but unpacking more of it would pass a limit.
class ExpansionFailure : public ReadFailure {
 public:
  using ReadFailure::ReadFailure;
};

[[noreturn]] inline void throw_damaged(std::string_view detail) {
  throw ReadFailure("the archive is damaged or cut short (" + std::string(detail) + ")");
}

/// For zlib and libarchive, which do not say how much they asked for.
[[noreturn]] inline void throw_unpacker_lacks_memory() {
  throw Error(ErrorCode::out_of_memory, "out of host memory while unpacking a file");
}

}  // namespace windrow::io

#pragma once

#include <stdexcept>

namespace windrow::io {

/// Why bytes could not be read. The LineReader turns it into an Error with the file and the line.
class ReadFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace windrow::io

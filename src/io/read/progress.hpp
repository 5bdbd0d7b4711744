#pragma once

#include <cstdint>

#include "windrow/io.hpp"

namespace windrow::io {

inline constexpr std::int64_t progress_interval = 1 << 16;

/// Call it after each entry. It passes on only some of the calls.
inline void report_progress(const ReadOptions& options, std::int64_t done, std::int64_t total) {
  if (options.progress && (done % progress_interval == 0 || done == total)) {
    options.progress(done, total);
  }
}

}  // namespace windrow::io

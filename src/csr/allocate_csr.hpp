#pragma once

#include <limits>

#include "core/fail.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow::sparse {

template <class Offset>
void require_offsets_fit(const char* operation, std::int64_t last) {
  if (last > std::numeric_limits<Offset>::max()) {
    fail(ErrorCode::invalid_argument, operation, ": an offset of ", last,
         " does not fit in 32 bits; call ", operation, "<std::int64_t>");
  }
}

template <class T, class Offset>
CsrArrays<T, Offset> allocate_csr(const Device& device, std::int64_t rows, std::int64_t cols,
                                  std::int64_t entries) {
  require_offsets_fit<Offset>("to_csr", entries);
  return {rows,
          cols,
          {device, rows + 1, uninitialized},
          {device, entries, uninitialized},
          {device, entries, uninitialized}};
}

}  // namespace windrow::sparse

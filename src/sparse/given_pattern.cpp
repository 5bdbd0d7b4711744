#include "sparse/given_pattern.hpp"

#include <limits>

#include "core/fail.hpp"

namespace windrow::sparse {

void check_shape_and_base(const char* operation, std::int64_t rows, std::int64_t cols, int base) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  if (rows < 0 || cols < 0 || rows > most || cols > most) {
    fail(ErrorCode::invalid_argument, operation, ": the matrix is ", rows, " x ", cols,
         ", but rows and cols must be from 0 to ", most);
  }
  if (base != 0 && base != 1) {
    fail(ErrorCode::invalid_argument, operation, ": base is ", base, ", but must be 0 or 1");
  }
}

void GivenPattern::check_shapes(const Argument& values) const {
  check_shape_and_base(operation, rows, cols, base);
  values.require_size(entries(), "as many as columns");
  if (format == Format::coo) {
    rows_argument().require_size(entries(), "as many as columns");
  } else if (entries() > 0 || of_rows.size() > 0) {
    rows_argument().require_size(rows + 1, "rows + 1");
  }
}

}  // namespace windrow::sparse

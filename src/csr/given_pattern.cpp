#include "csr/given_pattern.hpp"

#include <limits>

#include "core/fail.hpp"

namespace windrow::sparse {

constexpr std::int64_t most_rows = std::numeric_limits<std::int32_t>::max();

void check_shape_and_base(const char* operation, std::int64_t rows, std::int64_t cols, int base) {
  if (rows < 0 || cols < 0 || rows > most_rows || cols > most_rows) {
    fail(ErrorCode::invalid_argument, operation, ": the matrix is ", rows, " x ", cols,
         ", but rows and cols must be from 0 to ", most_rows);
  }
  if (base != 0 && base != 1) {
    fail(ErrorCode::invalid_argument, operation, ": base is ", base, ", but must be 0 or 1");
  }
}

void check_block_shape(const char* operation, BlockShape block) {
  if (block.rows < 1 || block.cols < 1 || block.rows > most_rows || block.cols > most_rows) {
    fail(ErrorCode::invalid_argument, operation, ": the block is ", block.rows, " x ", block.cols,
         ", but its rows and cols must be from 1 to ", most_rows);
  }
  require_valid_order(operation, "the block's order", block.order);
}

void GivenPattern::check_shapes(const Argument& values) const {
  check_shape_and_base(operation, rows, cols, base);
  if (format == Format::bsr) {
    check_block_shape(operation, block);
    std::int64_t expected = 0;
    if (__builtin_mul_overflow(entries(), block.rows * block.cols, &expected)) {
      fail(ErrorCode::invalid_argument, operation, ": the blocks hold more than 2^63 values");
    }
    values.require_size(expected, "a whole block for each of columns");
  } else {
    values.require_size(entries(), "as many as columns");
  }
  if (format == Format::coo) {
    rows_argument().require_size(entries(), "as many as columns");
  } else if (entries() > 0 || of_rows.size() > 0) {
    rows_argument().require_size(listed_rows() + 1,
                                 format == Format::bsr ? "the block rows + 1" : "rows + 1");
  }
}

void GivenPattern::check_in_place(const Device& device, const Argument& values) const {
  check_shapes(values);
  for (const Argument& array : {rows_argument(), columns_argument(), values})
    array.require_on(device);
  if (rows == 0) values.require_size(0, "there are no rows");
  if (cols == 0) values.require_size(0, "there are no columns");
}

}  // namespace windrow::sparse

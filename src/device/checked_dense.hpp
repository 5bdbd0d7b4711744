#pragma once

#include <cstdint>

#include "core/dense.hpp"
#include "device/checks.hpp"
#include "device/numerics.hpp"
#include "windrow/dense.hpp"

namespace windrow {

/// A DenseView that has the given shape, and that the device can read.
template <class T, class N = std::conditional_t<std::is_const_v<T>,
                                                const Number<std::remove_const_t<T>>, Number<T>>>
class CheckedDense {
 public:
  CheckedDense(const Device& device, const char* operation, const char* name,
               const DenseView<T>& view, std::int64_t height, std::int64_t width)
      : rows(height),
        cols(width),
        span(argument(operation, name, view.values)),
        length(view.order == StorageOrder::by_rows ? cols : rows),
        leading(view.leading != 0 ? view.leading : length),
        by_rows_(view.order == StorageOrder::by_rows),
        lines_(by_rows_ ? rows : cols) {
    require_valid_order(operation, name, view.order);
    if (cols < 0 || cols > most_columns)
      refuse(" has ", cols, " columns, but may have 0 to ", most_columns);
    if (view.rows != rows || view.cols != cols)
      refuse(" is ", view.rows, " x ", view.cols, ", but must be ", rows, " x ", cols);
    if (leading < length)
      refuse(" has a leading dimension of ", leading, ", but needs at least ", length);
    const bool is_empty = rows == 0 || cols == 0;
    if (!is_empty && (span.size < length || (span.size - length) / leading < lines_ - 1))
      refuse(" has ", span.size, " values, which is too few for its shape and leading dimension");
    span.size = is_empty ? 0 : (lines_ - 1) * leading + length;
    span.require_on(device);
    numbers = {as_numbers(view.values.data()), by_rows_ ? leading : 1, by_rows_ ? 1 : leading};
  }

  /// Two blocks of one larger matrix may be interleaved.
  template <class Other>
  void require_apart_from(const Other& other) const {
    if (leading == other.leading && span.size > 0) {
      const auto size = static_cast<std::int64_t>(sizeof(N));
      const std::int64_t gap = reinterpret_cast<std::intptr_t>(other.span.data) -
                               reinterpret_cast<std::intptr_t>(span.data);
      const std::int64_t period = smaller(leading, INT64_MAX / 2 / size) * size;
      const std::int64_t shift = (gap % period + period) % period;
      if (shift >= length * size && shift + other.length * size <= period) return;
    }
    span.require_apart_from(other.span);
  }

  /// For the check of numerics.
  void require_finite(const Device& device, const char* name) const {
    const bool has_gaps = leading > length;
    for (std::int64_t line = 0; line < (has_gaps ? lines_ : 1); ++line) {
      const std::int64_t count = has_gaps ? length : span.size;
      const std::int64_t found = first_not_finite(device, numbers.first + line * leading, count);
      if (found == count) continue;
      const std::int64_t place = line * leading + found;
      fail_not_finite(device, span.operation,
                      join(name, "(", by_rows_ ? place / leading : place % leading, ", ",
                           by_rows_ ? place % leading : place / leading, ")"),
                      numbers.first + place);
    }
  }

  static constexpr std::int64_t most_columns = 1 << 24;

  std::int64_t rows;
  std::int64_t cols;
  Argument span;        ///< From its first value to its last.
  std::int64_t length;  ///< Of a stored row or column.
  std::int64_t leading;
  Dense<N> numbers{};

 private:
  [[noreturn]] void refuse(const auto&... cause) const {
    fail(ErrorCode::invalid_argument, span.operation, ": ", span.name, cause...);
  }

  bool by_rows_;
  std::int64_t lines_;
};

}  // namespace windrow

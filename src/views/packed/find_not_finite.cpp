#include "exec/find_first.hpp"
#include "exec/here.hpp"
#include "views/packed/product.hpp"

namespace windrow::packed {

/// In an upper triangle, the diagonal ends each column.
WINDROW_INLINE bool ends_a_column(std::int64_t index) {
  return column_holding(index + 1) > column_holding(index);
}

template <class Executor, class N>
std::int64_t find_not_finite(const Executor& exec, const UsedNumbers<N>& numbers) {
  return find_first(exec, numbers.count * numbers.length, [=] WINDROW_LAMBDA(std::int64_t i) {
    const std::int64_t index = i % numbers.length;
    const N value = numbers.spread.at(i / numbers.length, index);
    if (is_finite(value)) return false;
    if constexpr (is_complex<N>) {
      using Kind = typename UsedNumbers<N>::Kind;
      if (numbers.kind != Kind::vector && is_finite(value.re)) {
        return !ends_a_column(numbers.kind == Kind::upper ? index : numbers.length - 1 - index);
      }
    }
    return true;
  });
}

WINDROW_COMPILE_FOR_NUMBERS(find_not_finite)

}  // namespace windrow::packed

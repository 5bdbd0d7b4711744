#include "exec/dense.hpp"

#include "exec/here.hpp"

namespace windrow {

template <class Executor, class N>
void copy_dense(const Executor& exec, std::int64_t height, int count, Dense<const N> from,
                Dense<N> to, int zeros, const std::int32_t* rows) {
  // A thread takes part of a row on a GPU, and a few whole rows on a CPU.
  constexpr int tall = is_cpu<Executor> ? 16 : 1;
  const int width = count + zeros;
  const int wide = is_cpu<Executor> ? width : 16 / sizeof(N);
  const int across = divide_up(width, wide);
  const auto copy_part = [=] WINDROW_LAMBDA(std::int64_t item) {
    const std::int64_t top = item / across * tall;
    const auto left = static_cast<int>(item % across) * wide;
    for (int column = left; column < smaller(left + wide, width); ++column) {
      for (std::int64_t row = top; row < smaller(top + tall, height); ++row)
        to(row, column) = column < count ? from(rows != nullptr ? rows[row] : row, column) : N{};
    }
  };
  exec.for_each(divide_up(height, tall) * across, copy_part, divide_up(tall * wide, 4));
}

template <class Executor, class N>
void scale_dense(const Executor& exec, std::int64_t height, const Several<N>& product) {
  exec.for_each(height * product.count, [=] WINDROW_LAMBDA(std::int64_t i) {
    product.operands.epilogue.store(product.Z.place(i / product.count, i % product.count), N{});
  });
}

WINDROW_COMPILE_FOR_NUMBERS(copy_dense)
WINDROW_COMPILE_FOR_NUMBERS(scale_dense)

}  // namespace windrow

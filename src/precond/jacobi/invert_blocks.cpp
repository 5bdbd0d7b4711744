#include "precond/jacobi/invert_blocks.hpp"

#include <cstdint>

#include "exec/find_first.hpp"
#include "exec/here.hpp"
#include "precond/square_block.hpp"

namespace windrow::precond {

template <class Executor, class N>
std::int64_t invert_blocks(const Executor& exec, const sparse::DiagonalBlocks<N>& blocks,
                           N* inverses, std::uint8_t* pivots) {
  const std::int64_t count = divide_up(std::int64_t{blocks.rows}, blocks.height);
  const std::int64_t singular = find_first(
      exec, count,
      [=] WINDROW_LAMBDA(std::int64_t block) {
        const std::int64_t first = block * blocks.height;
        return !SquareBlock<N>{blocks.values + first * blocks.height,
                               inverses + first * blocks.height, blocks.height,
                               blocks.height_from(static_cast<std::int32_t>(first)), pivots + first}
                    .invert();
      },
      std::int64_t{blocks.height} * blocks.height * blocks.height);
  return smaller<std::int64_t>(singular * blocks.height, blocks.rows);
}

WINDROW_COMPILE_FOR_NUMBERS(invert_blocks)

}  // namespace windrow::precond

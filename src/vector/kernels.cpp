#include "vector/maps.hpp"
#include "vector/passes_here.hpp"
#include "vector/reductions.hpp"

namespace windrow::vector {

WINDROW_COMPILE_PASS_FOR_NUMBERS(map, Fill)
WINDROW_COMPILE_PASS_FOR_NUMBERS(map, Scale)
WINDROW_COMPILE_PASS_FOR_NUMBERS(map, LinearSum)
WINDROW_COMPILE_PASS_FOR_NUMBERS(map, Combination)
WINDROW_COMPILE_PASS_FOR_NUMBERS(map, ScaleAdd)
WINDROW_COMPILE_PASS_FOR_NUMBERS(map, ElementProduct)
WINDROW_COMPILE_PASS_FOR_NUMBERS(reduce, Dots)
WINDROW_COMPILE_PASS_FOR_NUMBERS(reduce, WeightedSquares)
WINDROW_COMPILE_PASS(reduce, Norm<float>)
WINDROW_COMPILE_PASS(reduce, Norm<double>)

}  // namespace windrow::vector

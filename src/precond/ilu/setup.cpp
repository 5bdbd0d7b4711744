#include "precond/ilu/setup.hpp"

#include "exec/here.hpp"
#include "precond/ilu/level_zero.hpp"
#include "precond/ilu/schedule.hpp"
#include "precond/ilu/triangular.hpp"

namespace windrow::factor {

WINDROW_COMPILE(find_levels<Here>)
WINDROW_COMPILE(reverse_levels<Here>)
WINDROW_COMPILE(make_schedule<Here>)
WINDROW_COMPILE(complete_diagonal<Here>)
WINDROW_COMPILE(invert_order<Here>)
WINDROW_COMPILE(pattern_by_position<Here>)
WINDROW_COMPILE(label_positions<Here>)
WINDROW_COMPILE_FOR_NUMBERS(store_values)
WINDROW_COMPILE_FOR_NUMBERS(substitute)
WINDROW_COMPILE_FOR_NUMBERS(substitute_several)
WINDROW_COMPILE_FOR_DOUBLES(divide_by_diagonal)
WINDROW_COMPILE_FOR_DOUBLES(factor_level_zero)

}  // namespace windrow::factor

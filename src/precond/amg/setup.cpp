#include "precond/amg/setup.hpp"

#include "exec/here.hpp"
#include "precond/amg/aggregate.hpp"
#include "precond/amg/convection.hpp"
#include "precond/amg/dense.hpp"
#include "precond/amg/modes.hpp"
#include "precond/amg/prolongator.hpp"
#include "precond/amg/scale.hpp"
#include "precond/amg/strength.hpp"
#include "precond/amg/survey.hpp"

namespace windrow::multigrid {

WINDROW_COMPILE(aggregate<Here>)
WINDROW_COMPILE(prolongator_pattern<Here>)
WINDROW_COMPILE(rigid_motions<Here, float>)
WINDROW_COMPILE(rigid_motions<Here, double>)
WINDROW_COMPILE_FOR_DOUBLES(survey)
WINDROW_COMPILE_FOR_DOUBLES(is_hermitian)
WINDROW_COMPILE_FOR_DOUBLES(first_modes)
WINDROW_COMPILE_FOR_DOUBLES(guess_mode)
WINDROW_COMPILE_FOR_DOUBLES(adopt_guess)
WINDROW_COMPILE_FOR_DOUBLES(scale_level)
WINDROW_COMPILE_FOR_NUMBERS(scale_and_round)
WINDROW_COMPILE_FOR_DOUBLES(add_diffusion)
WINDROW_COMPILE_FOR_DOUBLES(find_links)
WINDROW_COMPILE_FOR_DOUBLES(is_outgrown)
WINDROW_COMPILE_FOR_DOUBLES(follow_links)
WINDROW_COMPILE_FOR_DOUBLES(orthonormalise)
WINDROW_COMPILE_FOR_DOUBLES(prolongator_values)
WINDROW_COMPILE_FOR_DOUBLES(invert_densely)

}  // namespace windrow::multigrid

#pragma once

// Comes before each installed source. It lets those of SUNDIALS 6 build against 7, and shows that
// Windrow's header is C.

#include <sundials/sundials_math.h>

#include "windrow/sundials.h"

#if SUNDIALS_VERSION_MAJOR >= 7
#define realtype sunrealtype
#define booleantype sunbooleantype
#define ATimesFn SUNATimesFn
#define PSetupFn SUNPSetupFn
#define PSolveFn SUNPSolveFn
#define RCONST SUN_RCONST
#define BIG_REAL SUN_BIG_REAL
#define SMALL_REAL SUN_SMALL_REAL
#define UNIT_ROUNDOFF SUN_UNIT_ROUNDOFF
#define SUNContext_Create(communicator, context) SUNContext_Create(SUN_COMM_NULL, context)
#endif

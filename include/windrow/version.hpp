#pragma once

#include "windrow/export.h"

namespace windrow {

/// That of the library that is loaded, as in "0.2.0".
WINDROW_API const char* version();

}  // namespace windrow

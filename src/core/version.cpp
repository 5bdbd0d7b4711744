#include "windrow/version.hpp"

const char* windrow::version() { return WINDROW_VERSION; }

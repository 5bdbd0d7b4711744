#pragma once

// The whole core library. Files and generated problems are in windrow/io.hpp, a separate library.
//
// Later releases keep all that this declares, outside `detail`, but may move it between headers.

#include "windrow/array.hpp"
#include "windrow/batch.hpp"
#include "windrow/block_view.hpp"
#include "windrow/dense.hpp"
#include "windrow/device.hpp"
#include "windrow/error.hpp"
#include "windrow/lists.hpp"
#include "windrow/matrix.hpp"
#include "windrow/multiply.hpp"
#include "windrow/operator.hpp"
#include "windrow/packed_view.hpp"
#include "windrow/preconditioner.hpp"
#include "windrow/renumbering.hpp"
#include "windrow/solve.hpp"
#include "windrow/sparse_views.hpp"
#include "windrow/vector.hpp"
#include "windrow/version.hpp"
#include "windrow/view.hpp"

#include "kernels.hpp"

#include "vector/passes_here.hpp"

namespace windrow::vector {

WINDROW_COMPILE_PASS(map, nvector::Elementwise<nvector::Magnitude>)
WINDROW_COMPILE_PASS(map, nvector::Elementwise<nvector::Inverse>)
WINDROW_COMPILE_PASS(map, nvector::Elementwise<nvector::Shift>)
WINDROW_COMPILE_PASS(map, nvector::Elementwise<nvector::Reaches>)
WINDROW_COMPILE_PASS(map, nvector::Elementwise<nvector::Quotient>)
WINDROW_COMPILE_PASS(map, nvector::Elementwise<nvector::ScaledSum>)
WINDROW_COMPILE_PASS(map, nvector::Elementwise<nvector::UnfusedSum>)
WINDROW_COMPILE_PASS(reduce, nvector::Minimum)
WINDROW_COMPILE_PASS(reduce, nvector::MaxNorm)
WINDROW_COMPILE_PASS(reduce, nvector::MinQuotient)
WINDROW_COMPILE_PASS(reduce, nvector::L1Norm)
WINDROW_COMPILE_PASS(reduce, nvector::InvertNonzeros)
WINDROW_COMPILE_PASS(reduce, nvector::MarkViolations)

}  // namespace windrow::vector

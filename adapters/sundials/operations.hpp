#pragma once

// The parts of a vector's table of operations.

#include "operands.hpp"

namespace windrow::nvector {

void set_maps(N_Vector_Ops ops);
void set_reductions(N_Vector_Ops ops);
void set_fused_operations(N_Vector_Ops ops, bool enabled);
/// Buffers and printing.
void set_transfers(N_Vector_Ops ops);
/// The arrays of a vector on a GPU.
void set_gpu_accessors(N_Vector_Ops ops);

/// Whether a x + b y is to be worked out as a (x ± y). Integrators take difference quotients so,
/// and equal elements must cancel exactly.
inline bool shares_factor(Real a, Real b) { return (a == b || a == -b) && a != 0 && a * a != 1; }

/// z = a x + b y.
void add_scaled(Operands& of, Real a, N_Vector x, Real b, N_Vector y, N_Vector z);
void add_scaled_short(std::int64_t length, Real a, N_Vector x, Real b, N_Vector y, N_Vector z);

}  // namespace windrow::nvector

#pragma once

#include <filesystem>
#include <map>

#include "harness/run.hpp"

namespace windrow::bench {

/// Generated matrices: stencils, meshes, a power-law graph and a circuit.
void run_sparse_suite(const Run& run);

/// What it costs to build and update the large ones, and how that grows with their size.
void run_setup_suite(const Run& run);

/// The generated matrices, multiplied in place as CSR and as sliced ELLPACK.
void run_views_suite(const Run& run);

/// The files of $WINDROW_DATA/matrices, by their names. If there are none, it says so.
std::map<std::string, std::filesystem::path> real_matrices(const char* suite);

/// Each file of $WINDROW_DATA/matrices, as it is and tiled to a large matrix.
void run_real_suite(const Run& run);

/// The bracket as its mesher has numbered it, and renumbered: products, and solves with Jacobi.
void run_numbering_suite(const Run& run);

/// Products with 4, 8 and 32 vectors, which are stored by rows and by columns.
void run_multi_suite(const Run& run);

/// Many stiff systems with one pattern: new values, and a solve.
void run_batch_suite(const Run& run);

/// Blocks of many shapes in both storage orders, as a BsrView and as a Matrix.
void run_block_suite(const Run& run);

/// Packed Hermitian matrices, single and in batches, with either triangle stored.
void run_packed_suite(const Run& run);

/// The fused vector operations, and three on single vectors, at three lengths.
void run_vector_suite(const Run& run);

/// An iteration of CG and of GMRES, on definite stencils.
void run_solve_suite(const Run& run);

/// Set-up and solve with multigrid, to a residual of 10⁻⁸.
void run_amg_suite(const Run& run);

/// Applying ILU(0), and computing it.
void run_ilu_suite(const Run& run);

/// Solves on the CPU beside twice as many busy processes as cores, against one thread.
void run_busy_suite(const Run& run);

}  // namespace windrow::bench

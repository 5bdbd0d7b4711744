#pragma once

// Windrow for C99, and for Fortran through ISO_C_BINDING; link windrow::c. Each function does what
// its namesake in the C++ headers does, for the value type that its arguments carry.
//
// - A function that fails returns why, and leaves its outputs as they were.
// - Handles may be destroyed in any order, and null ones too. Borrowed memory must stay valid.
// - Structs that may grow begin with their size. In options, zeros after that are the defaults,
//   which a null pointer gives too.

#include <stddef.h>
#include <stdint.h>

#include "windrow/export.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

// Constants travel as ints, whose size is the same for every compiler and language.

typedef int windrow_status;
enum {
  WINDROW_OK = 0,
  WINDROW_INVALID_ARGUMENT = 1,    ///< A shape, pointer, type, overlap or option is wrong.
  WINDROW_INVALID_MATRIX = 2,      ///< Offsets fall, or an index is out of range.
  WINDROW_WRONG_MEMORY = 3,        ///< Host memory was given to a GPU, or the reverse.
  WINDROW_OUT_OF_MEMORY = 4,       ///< On the host or on the device.
  WINDROW_DEVICE_UNAVAILABLE = 5,  ///< No such device in this build or on this machine.
  WINDROW_DEVICE_FAILURE = 6,      ///< The GPU runtime reported an error.
  WINDROW_NOT_PREPARED = 7,        ///< The call cannot be captured in a graph until it is prepared.
  WINDROW_NOT_FINITE = 8,          ///< The check of numerics found a NaN or an Inf.
  WINDROW_CALLBACK_FAILED = 9,     ///< A callback failed outside a solve.
  WINDROW_UNEXPECTED = -1          ///< Anything else, such as an exception from a callback.
};

/// The calling thread's latest failure, or "". The next one overwrites it.
WINDROW_API const char* windrow_last_error(void);
/// As in "0.2.0".
WINDROW_API const char* windrow_version(void);

// Vectors and coefficients.

typedef int windrow_type;
enum {
  WINDROW_FLOAT = 1,
  WINDROW_DOUBLE = 2,
  WINDROW_COMPLEX_FLOAT = 3,
  WINDROW_COMPLEX_DOUBLE = 4,
  WINDROW_INT32 = 5,  ///< For indices, as is the next.
  WINDROW_INT64 = 6
};

typedef int windrow_memory;
enum {
  WINDROW_MEMORY_HOST = 0,
  WINDROW_MEMORY_DEVICE = 1,
  WINDROW_MEMORY_BOTH = 2  ///< Managed, pinned or unified.
};

/// Borrowed, contiguous elements. One that is all zeros is empty, and suits any type. A
/// matrix's values always need theirs.
typedef struct windrow_vector {
  void* data;
  int64_t size;
  windrow_type type;
  windrow_memory memory;
} windrow_vector;

/// `data` may be constant if the vector is never an output.
WINDROW_API windrow_vector windrow_host_vector(const void* data, int64_t size, windrow_type type);
WINDROW_API windrow_vector windrow_device_vector(const void* data, int64_t size, windrow_type type);

/// A coefficient, rounded to the vectors' type.
typedef struct windrow_scalar {
  double real;
  double imag;
  /// Unless it is null, the number is there instead: in GPU memory, and of the vectors' type.
  const void* device_address;
} windrow_scalar;

// Devices. One thread at a time may use each.

typedef struct windrow_device windrow_device;

typedef int windrow_device_kind;
enum { WINDROW_DEVICE_CPU = 0, WINDROW_DEVICE_CUDA = 1, WINDROW_DEVICE_HIP = 2 };

typedef struct windrow_device_options {
  size_t size;
  int threads;     ///< For the CPU. 0: as many as the affinity mask and OMP_NUM_THREADS allow.
  int use_stream;  ///< For a GPU: work on `stream`, and not on one of the device's own.
  void* stream;    ///< A cudaStream_t or hipStream_t. Null is the default stream.
  /// Returns `bytes` bytes aligned to 64, or null. Give both functions or neither.
  void* (*allocate)(void* context, size_t bytes, void* stream);
  /// Work already queued on `stream` may still use the block, so reuse it in stream order.
  void (*deallocate)(void* context, void* block, size_t bytes, void* stream);
  void* allocator_context;  ///< In use until all that was made on the device is destroyed.
  const char* tuning;
  int counters;
  int check_numerics;
} windrow_device_options;

typedef struct windrow_device_info {
  size_t size;
  windrow_device_kind kind;
  int index;
  int threads;
  windrow_memory memory;  ///< What it allocates and works on.
  void* stream;
  int64_t held_bytes;
  int64_t scratch_bytes;
  int64_t peak_bytes;
  char description[256];
} windrow_device_info;

typedef struct windrow_counters {
  size_t size;
  int64_t calls;
  int64_t flops;
  int64_t bytes_moved;
  int64_t bytes_to_device;
  int64_t bytes_to_host;
  double seconds;
} windrow_counters;

WINDROW_API windrow_status windrow_device_count(windrow_device_kind kind, int* count);
/// `name` is "cpu", "cuda" or "hip", with ":N" for a GPU's index. Null means the one that
/// WINDROW_DEVICE names, or else the first GPU, or else the CPU.
WINDROW_API windrow_status windrow_device_create(const char* name,
                                                 const windrow_device_options* options,
                                                 windrow_device** created);
WINDROW_API void windrow_device_destroy(windrow_device* device);
WINDROW_API windrow_status windrow_device_get_info(windrow_device* device,
                                                   windrow_device_info* info);
WINDROW_API windrow_status windrow_device_get_counters(windrow_device* device,
                                                       windrow_counters* counters);
WINDROW_API windrow_status windrow_device_reset_counters(windrow_device* device);
WINDROW_API windrow_status windrow_device_synchronize(windrow_device* device);
WINDROW_API windrow_status windrow_device_release_scratch(windrow_device* device);

// Arrays own memory on a device.

typedef struct windrow_array windrow_array;

/// `size` zeros.
WINDROW_API windrow_status windrow_array_create(windrow_device* device, int64_t size,
                                                windrow_type type, windrow_array** created);
WINDROW_API void windrow_array_destroy(windrow_array* array);
/// A null array gives an empty vector.
WINDROW_API windrow_vector windrow_array_vector(windrow_array* array);
/// The other side is on the host, and then the copy waits, or on the array's device.
WINDROW_API windrow_status windrow_array_copy_from(windrow_array* array, windrow_vector source);
WINDROW_API windrow_status windrow_array_copy_to(const windrow_array* array, windrow_vector target);

// Matrices. One handle stands for every kind: a view, a Matrix, its transpose, or a callback.

typedef struct windrow_matrix windrow_matrix;

typedef int windrow_order;
enum { WINDROW_BY_ROWS = 0, WINDROW_BY_COLUMNS = 1 };

typedef int windrow_triangle;
enum { WINDROW_UPPER = 0, WINDROW_LOWER = 1 };

WINDROW_API void windrow_matrix_destroy(windrow_matrix* A);

// Views borrow their arrays, and have the type of `values`. Indices count from `base`, 0 or 1.
// Shapes are checked when a view is used, and indices by windrow_validate.

WINDROW_API windrow_status windrow_csr_view(int64_t rows, int64_t cols, windrow_vector offsets,
                                            windrow_vector columns, windrow_vector values, int base,
                                            windrow_matrix** created);
/// Only for windrow_matrix_create and windrow_validate.
WINDROW_API windrow_status windrow_coo_view(int64_t rows, int64_t cols, windrow_vector row_indices,
                                            windrow_vector columns, windrow_vector values, int base,
                                            windrow_matrix** created);
/// `row_lengths` may be empty.
WINDROW_API windrow_status windrow_sell_view(int64_t rows, int64_t cols, int64_t slice_height,
                                             windrow_vector slice_offsets, windrow_vector columns,
                                             windrow_vector values, int base,
                                             windrow_vector row_lengths, windrow_matrix** created);
/// `rows` and `cols` count elements, and `order` is that within a block.
WINDROW_API windrow_status windrow_bsr_view(int64_t rows, int64_t cols, int64_t block_rows,
                                            int64_t block_cols, windrow_order order,
                                            windrow_vector offsets, windrow_vector columns,
                                            windrow_vector values, int base,
                                            windrow_matrix** created);
WINDROW_API windrow_status windrow_packed_view(int64_t n, windrow_triangle triangle,
                                               windrow_vector values, windrow_order order,
                                               windrow_matrix** created);

/// For a CSR, COO, SELL or BSR view.
WINDROW_API windrow_status windrow_validate(windrow_device* device, const windrow_matrix* A);
/// Validates a SELL view, and notes in it what lets products pick a faster kernel.
WINDROW_API windrow_status windrow_inspect(windrow_device* device, windrow_matrix* A);

// Conversions give a view that owns its arrays. They are on the device, and count from 0.

typedef int windrow_padding;
enum { WINDROW_PAD_MINUS_ONE = 0, WINDROW_PAD_REPEAT_COLUMN = 1 };

/// From a Matrix, or a SELL or BSR view.
WINDROW_API windrow_status windrow_to_csr(windrow_device* device, const windrow_matrix* A,
                                          windrow_type offset_type, windrow_matrix** created);
/// These two are from a CSR view.
WINDROW_API windrow_status windrow_to_sell(windrow_device* device, const windrow_matrix* A,
                                           int64_t slice_height, windrow_padding padding,
                                           windrow_type offset_type, windrow_matrix** created);
WINDROW_API windrow_status windrow_to_bsr(windrow_device* device, const windrow_matrix* A,
                                          int64_t block_rows, int64_t block_cols,
                                          windrow_order order, windrow_type offset_type,
                                          windrow_matrix** created);

typedef struct windrow_view_arrays {
  size_t size;
  windrow_vector offsets;
  windrow_vector columns;
  windrow_vector values;
  windrow_vector row_lengths;  ///< Empty, except for a SELL view that has them.
} windrow_view_arrays;

/// For a CSR, SELL or BSR view.
WINDROW_API windrow_status windrow_view_get_arrays(const windrow_matrix* A,
                                                   windrow_view_arrays* arrays);

// A Matrix owns its entries, in the layout that is fastest on its device.

enum { WINDROW_GENERAL = 0, WINDROW_SYMMETRIC = 1, WINDROW_HERMITIAN = 2 };

typedef struct windrow_matrix_options {
  size_t size;
  int64_t values_change_often;
  int64_t symmetry;  ///< Unless it is WINDROW_GENERAL, either triangle may be given alone.
} windrow_matrix_options;

typedef struct windrow_matrix_statistics {
  size_t size;
  int64_t rows;
  int64_t cols;
  int64_t entries;
  int64_t longest_row;
  double fill;
  double bytes_per_entry;
  int64_t layout_bytes;
  int64_t input_map_bytes;
  int64_t transposed_bytes;
  char kernels[256];  ///< For people; it may change from release to release.
} windrow_matrix_statistics;

/// Checks and copies a CSR, COO or BSR view that is on the host or on `device`.
WINDROW_API windrow_status windrow_matrix_create(windrow_device* device, const windrow_matrix* view,
                                                 const windrow_matrix_options* options,
                                                 windrow_matrix** created);
WINDROW_API windrow_status windrow_matrix_copy(windrow_device* device, const windrow_matrix* A,
                                               windrow_matrix** created);
WINDROW_API windrow_status windrow_matrix_get_statistics(const windrow_matrix* A,
                                                         windrow_matrix_statistics* statistics);
/// It shares the Matrix, and so follows its updates.
WINDROW_API windrow_status windrow_transposed(const windrow_matrix* A, int conjugate,
                                              windrow_matrix** created);
/// The values are in the order first given, on the host or on `device`.
WINDROW_API windrow_status windrow_update_values(windrow_device* device, windrow_matrix* A,
                                                 windrow_vector values);
WINDROW_API windrow_status windrow_zero_values(windrow_device* device, windrow_matrix* A);
WINDROW_API windrow_status windrow_diagonal(windrow_device* device, const windrow_matrix* A,
                                            windrow_vector d);
/// For any square matrix of values of `type`. Unknown `order[i]` becomes unknown i, counted from 0.
/// `order` is WINDROW_INT32, on the host or on `device`.
WINDROW_API windrow_status windrow_renumbering(windrow_device* device, windrow_type type,
                                               const windrow_matrix* A, windrow_vector order,
                                               double* expected_gain);
/// For a Matrix or its transpose. After it, products allocate nothing.
WINDROW_API windrow_status windrow_prepare(windrow_device* device, const windrow_matrix* A);

// Products. The vectors have A's type, or for a Matrix and its transpose perhaps a wider one.

/// y = alpha A x + beta y.
WINDROW_API windrow_status windrow_multiply(windrow_device* device, windrow_scalar alpha,
                                            const windrow_matrix* A, windrow_vector x,
                                            windrow_scalar beta, windrow_vector y);
/// z = A x + y.
WINDROW_API windrow_status windrow_multiply_add(windrow_device* device, const windrow_matrix* A,
                                                windrow_vector x, windrow_vector y,
                                                windrow_vector z);
/// For a packed view, with increments as in BLAS.
WINDROW_API windrow_status windrow_multiply_spaced(windrow_device* device, windrow_scalar alpha,
                                                   const windrow_matrix* A, windrow_vector x,
                                                   int64_t x_increment, windrow_scalar beta,
                                                   windrow_vector y, int64_t y_increment);

/// Several vectors, as the columns of a dense matrix.
typedef struct windrow_dense {
  windrow_vector values;
  int64_t rows;
  int64_t cols;
  int64_t leading;  ///< From one stored row or column to the next. 0: there is no gap.
  windrow_order order;
} windrow_dense;

/// Y = alpha A X + beta Y, for vectors of A's own type.
WINDROW_API windrow_status windrow_multiply_dense(windrow_device* device, windrow_scalar alpha,
                                                  const windrow_matrix* A, windrow_dense X,
                                                  windrow_scalar beta, windrow_dense Y);

/// A vector or a packed matrix for each problem. Problem p starts at array + p stride + offset.
typedef struct windrow_batch {
  windrow_vector array;
  int64_t stride;
  int64_t offset;
  int64_t increment;  ///< As in BLAS. A matrix's must be 1.
  /// Then `array` holds pointers to elements of its type, and p starts at array[p] + offset.
  int holds_pointers;
} windrow_batch;

/// y = alpha A x + beta y, for `count` packed matrices of order n.
WINDROW_API windrow_status windrow_multiply_batch(windrow_device* device, int64_t count, int64_t n,
                                                  windrow_triangle triangle, windrow_order order,
                                                  windrow_scalar alpha, windrow_batch A,
                                                  windrow_batch x, windrow_scalar beta,
                                                  windrow_batch y);

// Vector operations. Capitals are lists of `count` vectors. A grid is one such list after
// another, one for each element of c. Norms, weights and masks are real.

/// z = c.
WINDROW_API windrow_status windrow_fill(windrow_device* device, windrow_scalar c, windrow_vector z);
/// z = x.
WINDROW_API windrow_status windrow_copy(windrow_device* device, windrow_vector x, windrow_vector z);
/// z = c x.
WINDROW_API windrow_status windrow_scale(windrow_device* device, windrow_scalar c, windrow_vector x,
                                         windrow_vector z);
/// z = a x + b y.
WINDROW_API windrow_status windrow_linear_sum(windrow_device* device, windrow_scalar a,
                                              windrow_vector x, windrow_scalar b, windrow_vector y,
                                              windrow_vector z);
/// z[i] = x[i] y[i].
WINDROW_API windrow_status windrow_multiply_elements(windrow_device* device, windrow_vector x,
                                                     windrow_vector y, windrow_vector z);
/// result[0] = the sum of conj(x[i]) y[i].
WINDROW_API windrow_status windrow_dot(windrow_device* device, windrow_vector x, windrow_vector y,
                                       windrow_vector result);
/// result[0] = the 2-norm of x.
WINDROW_API windrow_status windrow_norm(windrow_device* device, windrow_vector x,
                                        windrow_vector result);
/// z = the sum of c[k] X[k].
WINDROW_API windrow_status windrow_linear_combination(windrow_device* device, int64_t count,
                                                      windrow_vector c, const windrow_vector* X,
                                                      windrow_vector z);
/// Z[k] = c[k] x + Y[k].
WINDROW_API windrow_status windrow_scale_add_multi(windrow_device* device, int64_t count,
                                                   windrow_vector c, windrow_vector x,
                                                   const windrow_vector* Y,
                                                   const windrow_vector* Z);
/// results[j] = dot(x, Y[j]).
WINDROW_API windrow_status windrow_dot_multi(windrow_device* device, int64_t count,
                                             windrow_vector x, const windrow_vector* Y,
                                             windrow_vector results);
/// Z[j] = c.
WINDROW_API windrow_status windrow_fill_each(windrow_device* device, int64_t count,
                                             windrow_scalar c, const windrow_vector* Z);
/// Z[j] = c[j] X[j].
WINDROW_API windrow_status windrow_scale_each(windrow_device* device, int64_t count,
                                              windrow_vector c, const windrow_vector* X,
                                              const windrow_vector* Z);
/// Z[j] = a X[j] + b Y[j].
WINDROW_API windrow_status windrow_linear_sum_each(windrow_device* device, int64_t count,
                                                   windrow_scalar a, const windrow_vector* X,
                                                   windrow_scalar b, const windrow_vector* Y,
                                                   const windrow_vector* Z);
/// Z[j] = the sum of c[k] X[k count + j]. X is a grid.
WINDROW_API windrow_status windrow_linear_combination_each(windrow_device* device, int64_t count,
                                                           windrow_vector c,
                                                           const windrow_vector* X,
                                                           const windrow_vector* Z);
/// Z[k count + j] = c[k] X[j] + Y[k count + j]. Y and Z are grids.
WINDROW_API windrow_status windrow_scale_add_multi_each(windrow_device* device, int64_t count,
                                                        windrow_vector c, const windrow_vector* X,
                                                        const windrow_vector* Y,
                                                        const windrow_vector* Z);
/// results[j] = the sum of |X[j][i] W[j][i]|^2, over every i if `mask` is null, or else over those
/// where it is positive.
WINDROW_API windrow_status windrow_weighted_squares(windrow_device* device, int64_t count,
                                                    const windrow_vector* X,
                                                    const windrow_vector* W,
                                                    const windrow_vector* mask,
                                                    windrow_vector results);
/// The square roots of those sums over the whole length.
WINDROW_API windrow_status windrow_wrms_norms(windrow_device* device, int64_t count,
                                              const windrow_vector* X, const windrow_vector* W,
                                              const windrow_vector* mask, windrow_vector results);

// Solvers. Here `type` is that of the vectors, and A is any matrix that can multiply them.

/// y = A x, on the solver's device, and on a GPU queued on `stream`. It returns 0 unless it failed.
typedef int (*windrow_callback)(void* context, windrow_vector x, windrow_vector y, void* stream);

/// A matrix of order n, for solvers and preconditioners only. A capturable callback does nothing
/// but queue the same work on its stream, and is recorded in the solver's graph.
WINDROW_API windrow_status windrow_callback_matrix(int64_t n, windrow_type type,
                                                   windrow_callback apply, void* context,
                                                   int capturable, windrow_matrix** created);

typedef struct windrow_preconditioner windrow_preconditioner;

typedef struct windrow_preconditioner_options {
  size_t size;
  int64_t block_size;  ///< 0: as high as the blocks that A was given in, or that multigrid finds.
  /// For multigrid: vectors that A nearly maps to zero, one after the other. They are copied.
  windrow_vector near_null_space;
  int64_t full_precision;  ///< Multigrid's levels are not rounded to single precision.
  /// For ILU. With 0, the factors have the pattern of A. Otherwise they keep all entries above this
  /// share of their pivots.
  double drop_tolerance;
  int64_t complete;  ///< ILU keeps all entries, whatever the tolerance.
  /// The tolerance is raised until the factors have at most so many times the entries of A. 0: 30,
  /// or more for a small matrix.
  double max_fill;
  int64_t forbid_cholesky;
} windrow_preconditioner_options;

/// By its name: "none", "jacobi", "block-jacobi", "amg" or "ilu".
WINDROW_API windrow_status windrow_preconditioner_named(
    windrow_device* device, const char* name, windrow_type type, const windrow_matrix* A,
    const windrow_preconditioner_options* options, windrow_preconditioner** created);
WINDROW_API windrow_status windrow_jacobi(windrow_device* device, windrow_type type,
                                          const windrow_matrix* A,
                                          windrow_preconditioner** created);
/// With a size of 0, the blocks are as high as those that A was given in.
WINDROW_API windrow_status windrow_block_jacobi(windrow_device* device, windrow_type type,
                                                const windrow_matrix* A, int64_t block_size,
                                                windrow_preconditioner** created);
/// Algebraic multigrid.
WINDROW_API windrow_status windrow_amg(windrow_device* device, windrow_type type,
                                       const windrow_matrix* A,
                                       const windrow_preconditioner_options* options,
                                       windrow_preconditioner** created);
/// Incomplete LU factors, or Cholesky's if A is Hermitian with a diagonal of one sign.
WINDROW_API windrow_status windrow_ilu(windrow_device* device, windrow_type type,
                                       const windrow_matrix* A,
                                       const windrow_preconditioner_options* options,
                                       windrow_preconditioner** created);
/// The exact inverse of one triangle of A, so that applying it is a triangular solve.
WINDROW_API windrow_status windrow_triangular(windrow_device* device, windrow_type type,
                                              const windrow_matrix* A, windrow_triangle triangle,
                                              int unit_diagonal, windrow_preconditioner** created);
/// Each part works on its own range of rows, which follow each other. It shares the parts.
WINDROW_API windrow_status windrow_block_diagonal(int64_t count,
                                                  windrow_preconditioner* const* parts,
                                                  windrow_preconditioner** created);
/// `coordinates` holds x, y and perhaps z of each node in turn. `modes` must be 3 times as long in
/// two dimensions, and 6 times in three. Each may be on the host or on `device`.
WINDROW_API windrow_status windrow_rigid_body_modes(windrow_device* device,
                                                    windrow_vector coordinates, int64_t dimensions,
                                                    windrow_vector modes);
/// The caller's own: `inverse` takes a residual r to about A^-1 r.
WINDROW_API windrow_status windrow_preconditioner_create(windrow_type type,
                                                         const windrow_matrix* inverse,
                                                         windrow_preconditioner** created);
WINDROW_API void windrow_preconditioner_destroy(windrow_preconditioner* M);
/// z = M r, which must not overlap. On a GPU it is queued like a product.
WINDROW_API windrow_status windrow_preconditioner_apply(windrow_device* device,
                                                        const windrow_preconditioner* M,
                                                        windrow_vector r, windrow_vector z);
/// The same for each column.
WINDROW_API windrow_status windrow_preconditioner_apply_dense(windrow_device* device,
                                                              const windrow_preconditioner* M,
                                                              windrow_dense R, windrow_dense Z);
/// Takes the present values of A. Every solver that has M sees them.
WINDROW_API windrow_status windrow_preconditioner_refresh(windrow_preconditioner* M,
                                                          const windrow_matrix* A);
/// The first row, counted from 0, whose diagonal M cannot invert, or -1.
WINDROW_API windrow_status windrow_preconditioner_singular_row(const windrow_preconditioner* M,
                                                               int64_t* row);

typedef struct windrow_preconditioner_statistics {
  size_t size;
  // For multigrid, and else zeros.
  int64_t levels;
  int64_t block_size;
  int64_t bytes;
  double operator_complexity;  ///< The entries of all levels, over those of A.
  char summary[2048];          ///< For people: the levels or the factors.
  // For ILU, and else zeros. It also has a block size and bytes.
  int64_t is_cholesky;
  int64_t factor_entries;
  int64_t mended_pivots;
  double shift;           ///< The share by which the diagonal was enlarged.
  double drop_tolerance;  ///< The one that was used.
} windrow_preconditioner_statistics;

WINDROW_API windrow_status windrow_preconditioner_get_statistics(
    const windrow_preconditioner* M, windrow_preconditioner_statistics* statistics);

typedef struct windrow_solver windrow_solver;

typedef int windrow_method;
enum { WINDROW_CG = 0, WINDROW_BICGSTAB = 1, WINDROW_GMRES = 2, WINDROW_MINRES = 3 };

/// The method with a name such as "cg". The error for an unknown one lists them all.
WINDROW_API windrow_status windrow_method_named(const char* name, windrow_method* method);

typedef struct windrow_gmres_options {
  size_t size;
  int restart;  ///< 0: 30.
  int flexible;
} windrow_gmres_options;

/// A solve has converged when |b - A x| <= max(rtol |b|, atol).
typedef struct windrow_solve_options {
  size_t size;
  double rtol;  ///< 0: 1e-8, or 1e-5 in single precision.
  double atol;
  int64_t max_iterations;  ///< 0: 20,000.
  int ignore_rtol;         ///< Only atol counts.
  int start_from_zero;     ///< Otherwise x holds the initial guess.
  /// Returns 0 to go on, and anything else to cancel.
  int (*monitor)(void* context, int64_t iterations, double residual, double relative_residual);
  void* monitor_context;
  int64_t monitor_interval;  ///< 0: 10.
  /// For a singular A: independent vectors that it maps to zero, one after the other.
  windrow_vector null_space;
  int64_t renumbers;        ///< Above 0: from the start. Below 0: never. 0: once it pays.
  int64_t* monitor_column;  ///< If not null, it gets the column before each call of the monitor.
} windrow_solve_options;

typedef int windrow_stop_reason;
enum {
  WINDROW_STOP_CONVERGED = 0,
  WINDROW_STOP_ZERO_RHS = 1,
  WINDROW_STOP_ITERATION_LIMIT = 2,
  WINDROW_STOP_STAGNATED = 3,
  WINDROW_STOP_BREAKDOWN = 4,
  WINDROW_STOP_INDEFINITE = 5,
  WINDROW_STOP_NOT_FINITE = 6,
  WINDROW_STOP_ZERO_DIAGONAL = 7,
  WINDROW_STOP_CANCELLED = 8,
  WINDROW_STOP_CALLBACK_FAILED = 9,
  WINDROW_STOP_NOT_SYMMETRIC = 10,
  WINDROW_STOP_TOO_SLOW = 11,
  WINDROW_STOP_SINGULAR = 12
};

/// What an automatic solve has tried.
typedef struct windrow_attempt {
  windrow_method method;
  windrow_stop_reason reason;
  const char* preconditioner;
  const char* why;  ///< For people.
  int64_t iterations;
  double relative_residual;
} windrow_attempt;

typedef struct windrow_solve_report {
  size_t size;
  windrow_stop_reason reason;
  int converged;  ///< For either of the first two reasons.
  int64_t iterations;
  double residual;  ///< The true one.
  double relative_residual;
  // These pointers last until the solver solves again or is destroyed.
  const char* description;  ///< The reason, for people.
  const double* history;    ///< The residual at the start and after each iteration.
  int64_t history_size;
  const char* hint;  ///< What was found amiss, if the solve failed. It may be "".
  const windrow_attempt* attempts;
  int64_t attempt_count;
  int64_t renumbered_iterations;
} windrow_solve_report;

/// M may be null. A's values may be updated between solves.
WINDROW_API windrow_status windrow_solver_create(windrow_device* device, windrow_method method,
                                                 windrow_type type, const windrow_matrix* A,
                                                 const windrow_preconditioner* M,
                                                 const windrow_gmres_options* options,
                                                 windrow_solver** created);
/// One that chooses the method and the preconditioner, and keeps what has worked. Whichever
/// preconditioner it makes gets the options, which may be null.
WINDROW_API windrow_status windrow_solver_create_auto(windrow_device* device, windrow_type type,
                                                      const windrow_matrix* A,
                                                      const windrow_preconditioner_options* options,
                                                      windrow_solver** created);
/// Gives the solver's preconditioner the values that A has now.
WINDROW_API windrow_status windrow_solver_refresh(windrow_solver* solver);
WINDROW_API void windrow_solver_destroy(windrow_solver* solver);
/// Failing to converge is no error: the report says why it stopped.
WINDROW_API windrow_status windrow_solve(windrow_solver* solver, windrow_vector b, windrow_vector x,
                                         const windrow_solve_options* options,
                                         windrow_solve_report* report);
/// Solves for each column of B. `windrow_solver_get_report` then has the report of each.
WINDROW_API windrow_status windrow_solve_dense(windrow_solver* solver, windrow_dense B,
                                               windrow_dense X,
                                               const windrow_solve_options* options,
                                               int64_t* failures);
/// For a column of the last solve.
WINDROW_API windrow_status windrow_solver_get_report(windrow_solver* solver, int64_t column,
                                                     windrow_solve_report* report);

// Many small systems with one pattern. Their values follow each other, and so do their vectors.

/// It holds the matrices, and the LU factors of their present values once a solve has made those.
typedef struct windrow_batch_matrix windrow_batch_matrix;

/// `view` is CSR or COO with the indices of one matrix, and the values of all `count`.
WINDROW_API windrow_status windrow_batch_matrix_create(windrow_device* device, int64_t count,
                                                       const windrow_matrix* view,
                                                       windrow_batch_matrix** created);
WINDROW_API void windrow_batch_matrix_destroy(windrow_batch_matrix* A);
WINDROW_API windrow_status windrow_batch_update_values(windrow_batch_matrix* A,
                                                       windrow_vector values);
/// y = alpha A x + beta y, for each matrix.
WINDROW_API windrow_status windrow_batch_multiply(windrow_scalar alpha,
                                                  const windrow_batch_matrix* A, windrow_vector x,
                                                  windrow_scalar beta, windrow_vector y);

typedef int windrow_batch_method;
enum {
  WINDROW_BATCH_AUTO = 0,
  WINDROW_BATCH_LU = 1,
  WINDROW_BATCH_CG = 2,
  WINDROW_BATCH_BICGSTAB = 3,
  WINDROW_BATCH_GMRES = 4
};

typedef struct windrow_batch_options {
  size_t size;
  windrow_batch_method method;
  int start_from_zero;  ///< Otherwise x holds the initial guess.
  double rtol;          ///< 0: 1e-8, or 1e-5 in single precision.
  double atol;
  int64_t max_iterations;  ///< 0: 1,000.
  int restart;             ///< 0: 30.
  int ignore_rtol;         ///< Only atol counts.
} windrow_batch_options;

typedef struct windrow_system_report {
  windrow_stop_reason reason;
  windrow_batch_method method;  ///< The last that was tried.
  int64_t iterations;
  double residual;  ///< The true one.
  double relative_residual;
} windrow_system_report;

/// It counts the systems that have not converged in `failures`. Unless `reports` is null, it has
/// room for one for each system, on the host.
WINDROW_API windrow_status windrow_batch_solve(windrow_batch_matrix* A, windrow_vector b,
                                               windrow_vector x,
                                               const windrow_batch_options* options,
                                               int64_t* failures, windrow_system_report* reports);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#pragma once

// An N_Vector, a SUNMatrix and a SUNLinearSolver for SUNDIALS 6 and 7, on any Windrow device. For C
// and C++; link windrow::sundials.
//
// A function that fails records why, and returns null, NaN, false or a negative code.

#include <stddef.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_sparse.h>

#include "windrow/export.h"

#ifdef __cplusplus
extern "C" {
#endif

// In the place of the serial vector. These are always on the CPU, and every macro, function and
// solver for serial vectors takes them.

WINDROW_API N_Vector N_VNew_Windrow(sunindextype length, SUNContext context);
WINDROW_API N_Vector N_VNewEmpty_Windrow(sunindextype length, SUNContext context);
WINDROW_API N_Vector N_VMake_Windrow(sunindextype length, sunrealtype* data, SUNContext context);

// On a device: "cpu", "cuda" or "hip", with ":N" for a GPU's index. Null means the one that
// WINDROW_DEVICE names, or else the first GPU, or else the CPU. Clone and destroy these with
// N_VClone and N_VDestroy, never with the functions that end in _Serial.

/// Zeros are the defaults, which a null pointer gives too.
struct N_VOptions_Windrow {
  size_t size;   ///< sizeof(struct N_VOptions_Windrow).
  int threads;   ///< For the CPU. 0: as many as the affinity mask and OMP_NUM_THREADS allow.
  void* stream;  ///< For a GPU: a cudaStream_t or hipStream_t. Null: the default stream.
};

WINDROW_API N_Vector N_VNewOn_Windrow(sunindextype length, const char* device,
                                      const struct N_VOptions_Windrow* options, SUNContext context);
/// Borrows `data`, which is in the device's memory. If it is null, it can be set later.
WINDROW_API N_Vector N_VMakeOn_Windrow(sunindextype length, sunrealtype* data, const char* device,
                                       const struct N_VOptions_Windrow* options,
                                       SUNContext context);

/// Turns the fused and array operations, which start on, off or on. Later clones inherit that.
WINDROW_API int N_VEnableFusedOps_Windrow(N_Vector v, sunbooleantype enabled);

// Operations use a vector's device array. On the CPU that is also its host array, and the copies do
// nothing. On a GPU the host array is allocated when first needed, and only the copies update it.

WINDROW_API sunbooleantype N_VIsOnGpu_Windrow(N_Vector v);
WINDROW_API sunrealtype* N_VGetDeviceArrayPointer_Windrow(N_Vector v);
WINDROW_API int N_VSetDeviceArrayPointer_Windrow(sunrealtype* data, N_Vector v);
/// The same as N_VGetArrayPointer.
WINDROW_API sunrealtype* N_VGetHostArrayPointer_Windrow(N_Vector v);
/// Both copies are complete on return.
WINDROW_API int N_VCopyToDevice_Windrow(N_Vector v);
WINDROW_API int N_VCopyFromDevice_Windrow(N_Vector v);
/// The stream for the caller's kernels on this vector; null for the CPU.
WINDROW_API void* N_VGetStream_Windrow(N_Vector v);
/// Waits for that stream.
WINDROW_API int N_VSynchronize_Windrow(N_Vector v);

/// A square matrix for vectors like y, on their device. It has so many equal blocks on its
/// diagonal, which share one pattern; with 1 it is any sparse matrix. It copies the pattern of a
/// block from the host, as CSR_MAT or CSC_MAT. The values start as zeros.
WINDROW_API SUNMatrix SUNMatrix_Windrow(N_Vector y, sunindextype blocks, int type,
                                        const sunindextype* offsets, const sunindextype* indices);
/// The values of one block after the other, in the order of the pattern. The matrix owns them.
WINDROW_API N_Vector SUNMatrix_Windrow_Values(SUNMatrix A);

/// Zeros and nulls are the defaults, which a null pointer gives too.
struct SUNLinSolOptions_Windrow {
  size_t size;         ///< sizeof(struct SUNLinSolOptions_Windrow).
  const char* method;  ///< "auto", "lu", "cg", "bicgstab", "gmres", or for one block "minres".
  const char* preconditioner;  ///< For one block: "auto", or one of Windrow's names.
  int max_iterations;          ///< 0: 1,000.
  int block_size;              ///< The unknowns of a node, for the preconditioner.
};

/// For matrices with the pattern of A, which is Windrow's.
WINDROW_API SUNLinearSolver SUNLinSol_Windrow(N_Vector y, SUNMatrix A,
                                              const struct SUNLinSolOptions_Windrow* options);

// Most operations cannot return an error, and integrators ignore the rest. Ask after a solve.

/// The calling thread's first failure since it last cleared one, or null.
WINDROW_API const char* N_VGetFailure_Windrow(void);
WINDROW_API void N_VClearFailure_Windrow(void);

#ifdef __cplusplus
}
#endif

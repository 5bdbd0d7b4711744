#pragma once

// All that differs when PETSc itself has GPU support.

#include <petscdevice.h>
#include <petscmat.h>

#include <cstdint>
#include <functional>
#include <optional>

#include "objects.hpp"
#include "windrow/device.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow::petsc {

/// PETSc's own AIJ matrices for its kind of GPU.
inline constexpr MatType seqaij_on_gpu =
    PetscDefined(HAVE_HIP) ? "seqaijhipsparse" : "seqaijcusparse";
inline constexpr MatType mpiaij_on_gpu =
    PetscDefined(HAVE_HIP) ? "mpiaijhipsparse" : "mpiaijcusparse";

/// The arrays of a `seqaij_on_gpu`, which PETSc first brings up to date on the GPU.
CsrView<PetscScalar> gpu_csr_of(Mat A);

/// The GPU and the stream that PETSc's device vectors use on this rank.
class PetscGpu {
 public:
  /// The kind of GPU that this PETSc has vectors for, if any.
  static std::optional<DeviceKind> kind();
  /// PETSc's current GPU, if it is of the kind wanted. This starts it.
  static std::optional<PetscGpu> current(DeviceKind wanted);

  int index() const { return index_; }
  void* stream() const { return stream_; }
  VecType vector_type() const { return vector_type_; }

  /// Runs `work`, which queues on `stream()`, as a step of whichever stream is current in PETSc.
  /// The host does not wait.
  void run_in_order(const std::function<void()>& work) const;

 private:
  PetscGpu() = default;

  Owned<PetscDeviceContext> context_;  ///< Keeps the stream alive.
  int index_ = 0;
  void* stream_ = nullptr;
  VecType vector_type_ = nullptr;
};

/// These fill the GPU columns of -log_view, in a PETSc that has them.
void log_gpu_flops(double flops);
void log_copy_to_gpu(std::int64_t bytes);
void log_copy_to_host(std::int64_t bytes);

}  // namespace windrow::petsc

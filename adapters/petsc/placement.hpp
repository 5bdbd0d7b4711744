#pragma once

#include <petscmat.h>

#include <functional>
#include <optional>

#include "petsc_gpu.hpp"
#include "settings.hpp"
#include "windrow/device.hpp"
#include "windrow/matrix.hpp"

namespace windrow::petsc {

/// Where this rank's products run. All of its matrices share it, and so share scratch memory.
struct Placement {
  explicit Placement(const Settings& settings);
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement();

  bool is_gpu() const { return device.kind() != DeviceKind::cpu; }
  /// Whether `device` is a GPU, and the address is in a GPU's memory or in managed memory.
  bool finds_on_gpu(const void* address) const;
  /// Runs `work`, which uses `device`, after what PETSc has queued and before what it will.
  template <class Work>
  void run_in_order(const Work& work) const {
    petsc_gpu ? petsc_gpu->run_in_order(std::cref(work)) : work();
  }

  std::optional<PetscGpu> petsc_gpu;  ///< Set if PETSc can keep vectors on `device`.
  Device device;
  Device host;  ///< For the checks of PETSc's arrays.
  MatrixOptions matrix_options;
  std::int64_t transposes_after;
};

/// Notes this rank's position on its node. Every rank must call it.
void locate_rank();

/// It is made from the options when first asked for, and lasts until PetscFinalize.
const Placement& placement();

/// Makes MatCreateVecs give vectors that products can use in place.
void choose_vector_type(Mat A);

}  // namespace windrow::petsc

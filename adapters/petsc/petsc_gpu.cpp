#include "petsc_gpu.hpp"

#include "failure.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {

// Earlier releases do not give out their stream.
#if (defined(PETSC_HAVE_CUDA) || defined(PETSC_HAVE_HIP)) && PETSC_VERSION_GE(3, 20, 0)

#ifdef PETSC_HAVE_HIP
#define WINDROW_SEQAIJ_ON_GPU(call) MatSeqAIJHIPSPARSE##call
#else
#define WINDROW_SEQAIJ_ON_GPU(call) MatSeqAIJCUSPARSE##call
#endif

namespace {

/// Releases differ in whether that is `int` or PetscInt.
template <class Index>
Index index_given_by(PetscErrorCode (*)(Mat, PetscBool, const Index**, const Index**));

}  // namespace

// MatSeqAIJGetCSRAndMemType would leave out the offsets of empty rows, if those are many.
CsrView<PetscScalar> gpu_csr_of(Mat A) {
  using Index = decltype(index_given_by(WINDROW_SEQAIJ_ON_GPU(GetIJ)));
  PetscInt rows = 0;
  PetscInt cols = 0;
  MatInfo info{};
  const Index* offsets = nullptr;
  const Index* columns = nullptr;
  const PetscScalar* values = nullptr;
  check(MatGetLocalSize(A, &rows, &cols));
  check(MatGetInfo(A, MAT_LOCAL, &info));
  check(WINDROW_SEQAIJ_ON_GPU(GetIJ)(A, PETSC_FALSE, &offsets, &columns));
  check(WINDROW_SEQAIJ_ON_GPU(GetArrayRead)(A, &values));
  const auto entries = static_cast<std::int64_t>(info.nz_used);
  const CsrView<PetscScalar> csr{rows, cols, device_view(offsets, std::int64_t{rows} + 1),
                                 device_view(columns, entries), device_view(values, entries)};
  check(WINDROW_SEQAIJ_ON_GPU(RestoreArrayRead)(A, &values));
  check(WINDROW_SEQAIJ_ON_GPU(RestoreIJ)(A, PETSC_FALSE, &offsets, &columns));
  return csr;
}

std::optional<DeviceKind> PetscGpu::kind() {
  return PetscDefined(HAVE_HIP) ? DeviceKind::hip : DeviceKind::cuda;
}

std::optional<PetscGpu> PetscGpu::current(DeviceKind wanted) {
  if (wanted != kind()) return std::nullopt;
  const bool is_hip = wanted == DeviceKind::hip;

  PetscDeviceContext context = nullptr;
  PetscDeviceType type = PETSC_DEVICE_HOST;
  check(PetscDeviceContextGetCurrentContext(&context));
  check(PetscDeviceContextGetDeviceType(context, &type));
  if (type != (is_hip ? PETSC_DEVICE_HIP : PETSC_DEVICE_CUDA)) return std::nullopt;

  PetscDevice device = nullptr;
  PetscInt index = 0;
  void* address_of_stream = nullptr;
  check(PetscDeviceContextGetDevice(context, &device));
  check(PetscDeviceGetDeviceId(device, &index));
  check(PetscDeviceContextGetStreamHandle(context, &address_of_stream));
  check(PetscObjectReference(as_object(context)));

  PetscGpu gpu;
  gpu.context_.reset(context);
  gpu.index_ = static_cast<int>(index);
  gpu.stream_ = *static_cast<void**>(address_of_stream);
  gpu.vector_type_ = is_hip ? VECHIP : VECCUDA;
  return gpu;
}

void PetscGpu::run_in_order(const std::function<void()>& work) const {
  PetscDeviceContext callers = nullptr;
  check(PetscDeviceContextGetCurrentContext(&callers));
  check(PetscLogGpuTimeBegin());
  const AtScopeEnd stop_timer([] { return PetscLogGpuTimeEnd(); });
  // A context that waits for itself does nothing.
  check(PetscDeviceContextWaitForContext(context_.get(), callers));
  work();
  check(PetscDeviceContextWaitForContext(callers, context_.get()));
}

#else

CsrView<PetscScalar> gpu_csr_of(Mat /*A*/) {
  throw Error(ErrorCode::invalid_argument, "this PETSc has no matrices on a GPU");
}
std::optional<DeviceKind> PetscGpu::kind() { return std::nullopt; }
std::optional<PetscGpu> PetscGpu::current(DeviceKind /*wanted*/) { return std::nullopt; }
void PetscGpu::run_in_order(const std::function<void()>& work) const { work(); }

#endif

// Without GPU support, PETSc defines these as macros that drop their argument.
void log_gpu_flops([[maybe_unused]] double flops) { check(PetscLogGpuFlops(flops)); }

void log_copy_to_gpu([[maybe_unused]] std::int64_t bytes) {
  check(PetscLogCpuToGpu(static_cast<PetscLogDouble>(bytes)));
}

void log_copy_to_host([[maybe_unused]] std::int64_t bytes) {
  check(PetscLogGpuToCpu(static_cast<PetscLogDouble>(bytes)));
}

}  // namespace windrow::petsc

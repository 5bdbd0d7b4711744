#include "placement.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "device/device_state.hpp"
#include "failure.hpp"
#include "objects.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {
namespace {

int rank_on_node = 0;
const Placement* current_placement = nullptr;

/// PETSc is not asked to start a GPU that Windrow cannot use: Windrow's refusal says more.
std::optional<PetscGpu> petsc_gpu_for(const Settings& settings) {
  if (settings.kind == DeviceKind::cpu || Device::count(settings.kind) == 0) return std::nullopt;
  std::optional<PetscGpu> gpu = PetscGpu::current(settings.kind);
  if (gpu && settings.gpu_index && *settings.gpu_index != gpu->index()) {
    const std::string wanted = std::to_string(*settings.gpu_index);
    throw Error(ErrorCode::invalid_argument,
                "GPU " + wanted + " was asked for, but PETSc's vectors are on GPU " +
                    std::to_string(gpu->index()) + ". Add -device_select " + wanted);
  }
  return gpu;
}

Device open_device(const Settings& settings, const std::optional<PetscGpu>& petsc_gpu) {
  const DeviceOptions options{.tuning = settings.tuning};
  if (settings.kind == DeviceKind::cpu) return Device::cpu(settings.threads, options);

  const auto open_gpu = settings.kind == DeviceKind::cuda ? Device::cuda : Device::hip;
  if (petsc_gpu) return open_gpu(petsc_gpu->index(), petsc_gpu->stream(), options);
  const int gpus = std::max(Device::count(settings.kind), 1);
  return open_gpu(settings.gpu_index.value_or(rank_on_node % gpus), {}, options);
}

}  // namespace

Placement::Placement(const Settings& settings)
    : petsc_gpu(petsc_gpu_for(settings)),
      device(open_device(settings, petsc_gpu)),
      host(is_gpu() ? Device::cpu(settings.threads) : device),
      matrix_options{.values_change_often = settings.values_change_often},
      transposes_after(settings.transposes_after.value_or(petsc_gpu ? 0 : 200)) {}

Placement::~Placement() { current_placement = nullptr; }

bool Placement::finds_on_gpu(const void* address) const {
  const detail::Current current(device);
  return detail::DeviceState::of(device).finds_on_gpu(address);
}

void locate_rank() {
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(PETSC_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  check_mpi(MPI_Comm_rank(node, &rank_on_node));
  check_mpi(MPI_Comm_free(&node));
}

const Placement& placement() {
  if (current_placement == nullptr) {
    auto fresh = std::make_unique<Placement>(read_settings());
    const Placement* address = fresh.get();
    // PetscFinalize destroys registered objects while its GPU and streams are still there.
    check(PetscObjectRegisterDestroy(as_object(contain(std::move(fresh)).release())));
    current_placement = address;
  }
  return *current_placement;
}

void choose_vector_type(Mat A) {
  const std::optional<PetscGpu>& gpu = placement().petsc_gpu;
  if (gpu) check(MatSetVecType(A, gpu->vector_type()));
}

}  // namespace windrow::petsc

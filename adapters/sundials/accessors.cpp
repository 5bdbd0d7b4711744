// What a program needs to run its own kernels on a vector.

#include "core/fail.hpp"
#include "operations.hpp"
#include "windrow/sundials.hpp"

namespace windrow::nvector {
namespace {

/// Only late releases of SUNDIALS 7 have that entry.
template <class Ops>
concept SetsDeviceArray = requires(Ops ops) {
  ops->nvsetdevicearraypointer;
};

template <class Ops>
void set_device_array_setter([[maybe_unused]] Ops ops) {
  if constexpr (SetsDeviceArray<Ops>) {
    ops->nvsetdevicearraypointer = [](Real* data, N_Vector v) {
      N_VSetDeviceArrayPointer_Windrow(data, v);
    };
  }
}

}  // namespace

void set_gpu_accessors(N_Vector_Ops ops) {
  ops->nvgetarraypointer = N_VGetHostArrayPointer_Windrow;
  ops->nvgetdevicearraypointer = N_VGetDeviceArrayPointer_Windrow;
  set_device_array_setter(ops);
}

}  // namespace windrow::nvector

using namespace windrow::nvector;

sunbooleantype N_VIsOnGpu_Windrow(N_Vector v) {
  return result_of(__func__, [&] { return gpu_content_of(v) != nullptr; });
}

sunrealtype* N_VGetDeviceArrayPointer_Windrow(N_Vector v) {
  return result_of(__func__, [&] { return device_array_of(v); });
}

int N_VSetDeviceArrayPointer_Windrow(sunrealtype* data, N_Vector v) {
  return status_of(__func__, [&] {
    if (content_of(v).own_data) {
      windrow::fail(windrow::ErrorCode::invalid_argument,
                    "N_VDestroy would free the array. Make the vector with N_VNewEmpty_Windrow");
    }
    device_array_of(v) = data;
  });
}

void* N_VGetStream_Windrow(N_Vector v) {
  return result_of(__func__, [&] { return device_of(v).stream(); });
}

int N_VSynchronize_Windrow(N_Vector v) {
  return status_of(__func__, [&] { device_of(v).synchronize(); });
}

#include "content.hpp"

#include <pthread.h>

#include <new>
#include <type_traits>
#include <utility>

#include "core/fail.hpp"
#include "windrow/sundials.hpp"

namespace windrow::nvector {

static_assert(std::is_same_v<Real, sunrealtype>);

N_Vector_ID bound_vector_id(N_Vector v) {
  // With the ID of one of its own GPU vectors, SUNDIALS would read the content as that vector's.
  return bound_content_of(v)->on_gpu ? SUNDIALS_NVEC_CUSTOM : SUNDIALS_NVEC_SERIAL;
}

SerialContent& content_of(N_Vector v) {
  if (v == nullptr || v->content == nullptr) fail(ErrorCode::invalid_argument, "a vector is null");
  const auto id_of = v->ops->nvgetvectorid;
  if (id_of != N_VGetVectorID_Serial && id_of != bound_vector_id &&
      (id_of == nullptr || id_of(v) != SUNDIALS_NVEC_SERIAL)) {
    fail(ErrorCode::invalid_argument, "a vector is neither Windrow's nor serial");
  }
  return *NV_CONTENT_S(v);
}

const Device& thread_device() {
  // Not a thread_local object, whose first use aborts if memory has run out, and which the
  // destructor of a static object would find gone. The main thread's Device lasts until the exit.
  thread_local const Device* device = nullptr;
  if (device == nullptr) {
    static const pthread_key_t owner = [] {
      pthread_key_t key{};
      if (pthread_key_create(&key, [](void*) { delete std::exchange(device, nullptr); }) != 0) {
        throw std::bad_alloc();
      }
      return key;
    }();
    auto fresh = std::make_unique<Device>(Device::cpu());
    if (pthread_setspecific(owner, fresh.get()) != 0) throw std::bad_alloc();
    device = fresh.release();
  }
  return *device;
}

Device device_of(N_Vector v) {
  content_of(v);
  const BoundContent* const bound = bound_content_of(v);
  return bound != nullptr ? bound->home->device : thread_device();
}

VectorView<Real> view_of(N_Vector v) {
  if (const BoundContent* gpu = gpu_content_of(v)) return device_view(gpu->gpu_data, gpu->length);
  return host_view(NV_DATA_S(v), NV_LENGTH_S(v));
}

}  // namespace windrow::nvector

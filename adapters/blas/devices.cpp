#include "devices.hpp"

#include <pthread.h>

#include <memory>
#include <optional>
#include <system_error>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace windrow::blas {
namespace {

int threads_allowed() {
#ifdef _OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

struct Devices {
  Device serial = Device::cpu(1);
  std::optional<Device> team;
};

void require_success(int error) {
  if (error != 0) throw std::system_error(error, std::generic_category());
}

/// Not `thread_local`, which would be destroyed before the exit handlers and destructors that may
/// still call, and whose first use aborts if memory has run out.
Devices& own_devices() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    require_success(
        pthread_key_create(&created, [](void* own) { delete static_cast<Devices*>(own); }));
    return created;
  }();
  if (void* own = pthread_getspecific(key)) return *static_cast<Devices*>(own);
  auto fresh = std::make_unique<Devices>();
  require_success(pthread_setspecific(key, fresh.get()));
  return *fresh.release();
}

}  // namespace

const Device& device_for(int n) {
  constexpr int smallest_shared_n = 256;
  Devices& own = own_devices();
  const int threads = n < smallest_shared_n ? 1 : threads_allowed();
  if (threads == 1) return own.serial;
  if (!own.team || own.team->threads() != threads) own.team = Device::cpu(threads);
  return *own.team;
}

}  // namespace windrow::blas

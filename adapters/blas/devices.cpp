#include "devices.hpp"

#include <pthread.h>

#include <atomic>
#include <memory>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace windrow::blas {
namespace {

/// A forked child inherits OpenMP's record of its threads but not the threads, and would wait for
/// them for ever. The program may have started them itself, so this is watched from the outset.
std::atomic<bool> forked = false;

__attribute__((constructor)) void watch_for_forks() {
  if (pthread_atfork(nullptr, nullptr, [] { forked = true; }) != 0) forked = true;
}

int threads_allowed() {
#ifdef _OPENMP
  if (!forked && omp_get_active_level() < omp_get_max_active_levels()) return omp_get_max_threads();
#endif
  return 1;
}

/// OpenMP ends the program if it cannot start a thread, so that is tried here first.
bool can_start_team(int threads) {
  std::vector<std::thread> started;
  started.reserve(threads - 1);
  bool all_started = true;
  try {
    for (int i = 1; i < threads; ++i) started.emplace_back([] {});
  } catch (const std::exception&) {
    all_started = false;
  }
  for (std::thread& thread : started) thread.join();
  return all_started;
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
  if (!own.team || own.team->threads() != threads) {
    if (!can_start_team(threads)) return own.serial;
    own.team = Device::cpu(threads);
  }
  return *own.team;
}

}  // namespace windrow::blas

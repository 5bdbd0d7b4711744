// OpenBLAS and MKL export the same names, so each is opened by itself and asked for its own.

#include <dlfcn.h>

#include <stdexcept>

#include "peers/peers.hpp"
#include "suites/packed_problem.hpp"

namespace windrow::bench {
namespace {

/// It is never closed, since its threads live on.
class Blas {
 public:
  Blas(const char* library_name, const char* path, const char* thread_setter)
      : name(library_name),
        handle_(checked(dlopen(path, RTLD_NOW | RTLD_LOCAL))),
        set_threads_(find<void(int)>(thread_setter)) {}

  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(checked(dlsym(handle_, symbol)));
  }

  void use_threads(int threads) {
    if (threads != threads_) set_threads_(threads);
    threads_ = threads;
  }

  const std::string name;

 private:
  static void* checked(void* found) {
    if (found == nullptr) throw std::runtime_error(dlerror());
    return found;
  }

  void* handle_;
  void (*set_threads_)(int);
  int threads_ = 0;
};

std::vector<Blas> open_libraries() {
  std::vector<Blas> libraries;
#ifdef WINDROW_BENCH_OPENBLAS_PATH
  libraries.emplace_back("OpenBLAS", WINDROW_BENCH_OPENBLAS_PATH, "openblas_set_num_threads");
#endif
#ifdef WINDROW_BENCH_MKL_PATH
  // Two OpenMP runtimes in one process would spin against each other.
  constexpr int gnu_threading = 3;
  libraries.emplace_back("MKL", WINDROW_BENCH_MKL_PATH, "MKL_Set_Num_Threads")
      .find<int(int)>("MKL_Set_Threading_Layer")(gnu_threading);
#endif
  return libraries;
}

/// A function that multiplies one problem of the batch.
template <class T>
auto product_with(const Blas& blas, ResidentPacked<T>& on) {
  using Routine = void(const char*, const int*, const T*, const T*, const T*, const int*, const T*,
                       T*, const int*, std::size_t);
  Routine* routine = blas.find<Routine>(for_type<T>("sspmv_", "dspmv_", "chpmv_", "zhpmv_"));
  return [routine, &on](std::int64_t problem) {
    const T alpha = 1;
    const T beta = 0;
    const int increment = 1;
    routine(on.triangle == Triangle::upper ? "U" : "L", &on.n, &alpha,
            on.values.data() + problem * on.values_each(), on.x.data() + problem * on.n, &increment,
            &beta, on.y.data() + problem * on.n, &increment, 1);
  };
}

}  // namespace

template <class T>
std::vector<Contender> blas_packed_peers(ResidentPacked<T>& on) {
  static std::vector<Blas> libraries = open_libraries();
  const int threads = on.device.threads();
  std::vector<Contender> peers;
  for (Blas& blas : libraries) {
    const auto product = product_with(blas, on);
    // The other suites expect the Device's thread count, so that is what a race ends with.
    if (on.count == 1) {
      const auto with = [&](int own_threads) {
        return [=, &blas] {
          blas.use_threads(own_threads);
          product(0);
        };
      };
      peers.push_back({blas.name + ", one thread", with(1)});
      peers.push_back({blas.name, with(threads)});
    } else {
      // Sharing the calls among the threads is faster than sharing each call.
      peers.push_back({blas.name, [=, &blas, &on] {
                         blas.use_threads(1);
#pragma omp parallel for num_threads(threads)
                         for (std::int64_t i = 0; i < on.count; ++i) product(i);
                         blas.use_threads(threads);
                       }});
    }
  }
  return peers;
}

#define WINDROW_INSTANTIATE(T) \
  template std::vector<Contender> blas_packed_peers(ResidentPacked<T>&);
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench

#pragma once

// All that a kernel needs from CUDA or HIP. Kernels use it through gpu/kernel.hpp.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "gpu/block_range.hpp"
#include "gpu/vendor.hpp"

#if WINDROW_HIP
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

#define WINDROW_ON_GPU __attribute__((device)) inline __attribute__((always_inline))

namespace windrow::gpu {

/// Whether kernels are also compiled for groups of 64 lanes.
inline constexpr bool has_wide_groups = WINDROW_HIP;

/// HIP counts the threads of a launch in 32 bits. CUDA limits only its blocks.
inline constexpr std::int64_t most_threads_per_launch =
    WINDROW_HIP ? std::numeric_limits<std::uint32_t>::max() : std::int64_t{1} << 41;

WINDROW_ON_GPU int thread_index() { return static_cast<int>(threadIdx.x); }
WINDROW_ON_GPU int block_threads() { return static_cast<int>(blockDim.x); }

#if WINDROW_HIP
/// What a launch passes.
template <class Kernel>
struct Arguments {
  BlockRange blocks;
  Kernel kernel;
};

/// Read in place. Clang would load all of them at the start, or copy them to each thread's stack.
template <class Kernel>
WINDROW_ON_GPU const Arguments<Kernel>& arguments_in_place() {
  return *(const Arguments<Kernel>*)__builtin_amdgcn_kernarg_segment_ptr();
}

WINDROW_ON_GPU int block_index() {
  return arguments_in_place<char>().blocks.first + static_cast<int>(blockIdx.x);
}
WINDROW_ON_GPU int block_count() { return arguments_in_place<char>().blocks.total; }
#else
template <class Kernel>
struct Arguments {
  Kernel kernel;
};

WINDROW_ON_GPU int block_index() { return static_cast<int>(blockIdx.x); }
WINDROW_ON_GPU int block_count() { return static_cast<int>(gridDim.x); }
#endif

WINDROW_ON_GPU void block_barrier() {
#if WINDROW_HIP
  // The compiler's own forms link with the device libraries of every ROCm release.
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#else
  __syncthreads();
#endif
}

/// A barrier at which only the groups that pass `waits` are held. The others may go on to their
/// end.
WINDROW_ON_GPU void block_barrier([[maybe_unused]] bool waits) {
#if WINDROW_HIP
  block_barrier();
#else
  if (waits) {
    asm volatile("bar.sync 1, %0;" : : "r"(blockDim.x) : "memory");
  } else {
    asm volatile("bar.arrive 1, %0;" : : "r"(blockDim.x) : "memory");
  }
#endif
}

/// Orders memory accesses among the lanes of a group. All lanes must call.
WINDROW_ON_GPU void group_barrier() {
#if WINDROW_HIP
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront");
#else
  __syncwarp();
#endif
}

/// The word of the lane `distance` above, or the lane's own if there is none. All lanes must call.
WINDROW_ON_GPU int shuffle_word_down(int word, int distance) {
#if WINDROW_HIP
  return __shfl_down(word, distance);
#else
  return __shfl_down_sync(~0U, word, distance);
#endif
}

/// The word of another lane. All lanes must call.
WINDROW_ON_GPU int shuffle_word(int word, int lane) {
#if WINDROW_HIP
  return __shfl(word, lane);
#else
  return __shfl_sync(~0U, word, lane);
#endif
}

/// Bit i is lane i's vote. All lanes must call.
WINDROW_ON_GPU std::uint64_t ballot(bool vote) {
#if WINDROW_HIP
  return __ballot(vote);
#else
  return __ballot_sync(~0U, vote);
#endif
}

WINDROW_ON_GPU int lowest_bit(std::uint64_t bits) {
  return static_cast<int>(__ffsll(static_cast<long long>(bits))) - 1;
}

/// Returns the total before.
template <class Integer>
WINDROW_ON_GPU Integer atomic_add(Integer* total, std::type_identity_t<Integer> term) {
  return atomicAdd(total, term);
}
WINDROW_ON_GPU int atomic_replace_if(int* place, int expected, int value) {
  return atomicCAS(place, expected, value);
}
WINDROW_ON_GPU void atomic_max(unsigned long long* total, unsigned long long term) {
  atomicMax(total, term);
}

/// Publishes this thread's stores and counts it. The last of `expected` gets true and sees the
/// stores of the others, and the counter is zero again.
WINDROW_ON_GPU bool arrive(unsigned* counter, unsigned expected) {
#if WINDROW_HIP
  const unsigned before =
      __hip_atomic_fetch_add(counter, 1U, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
  if (before != expected - 1) return false;
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
  __hip_atomic_store(counter, 0U, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#else
  // Only the last acquires, since that empties the level 1 cache, which is holding x.
  unsigned before = 0;
  asm volatile("atom.release.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(expected - 1)
               : "memory");
  if (before != expected - 1) return false;
  __threadfence();
#endif
  return true;
}

/// Reads, past the level 1 cache, what another block stored before it arrived.
template <class Word>
WINDROW_ON_GPU Word load_published_word(const Word* address) {
  return *static_cast<const volatile Word*>(address);
}

/// Stores where such a load finds it, though not in any order with other stores.
template <class Word>
WINDROW_ON_GPU void publish_word(Word* address, Word word) {
  *static_cast<volatile Word*>(address) = word;
}

/// For each turn of a loop that waits for another lane group.
WINDROW_ON_GPU void pause() { asm volatile("" ::: "memory"); }

/// The same value, of which the compiler knows nothing. It then neither takes it apart, nor works
/// out what follows from it any earlier.
template <class T>
WINDROW_ON_GPU T opaque(T value) {
#if WINDROW_HIP
  asm volatile("" : "+v"(value));
#else
  if constexpr (sizeof(T) == 8) {
    asm volatile("" : "+l"(value));
  } else {
    asm volatile("" : "+r"(value));
  }
#endif
  return value;
}

/// A part of the kernel's arguments. An AMD GPU then reads it late and into vector registers, since
/// it has few scalar ones.
template <class T>
WINDROW_ON_GPU const T& read_by_lanes(const T& argument) {
#if WINDROW_HIP
  return *opaque(&argument);
#else
  return argument;
#endif
}

/// Takes a number of 1, 2 or 4 bytes out of the aligned word that holds it, so that one loop reads
/// every width.
class NarrowField {
 public:
  /// For a number that is `place` bytes into an array of words.
  WINDROW_ON_GPU NarrowField(unsigned place, unsigned bytes) {
    constexpr unsigned digit_bits = WINDROW_HIP ? 8 : 4;
    constexpr unsigned ones = WINDROW_HIP ? 0x01010101 : 0x1111;
    constexpr unsigned counting = WINDROW_HIP ? 0x03020100 : 0x3210;
    const unsigned zeros = 4 * ones << digit_bits << digit_bits * (bytes - 1);
    selector_ = (counting + place % 4 * ones) | zeros;
  }

  WINDROW_ON_GPU unsigned of(unsigned word) const {
#if WINDROW_HIP
    return __builtin_amdgcn_perm(0, word, selector_);
#else
    unsigned number = 0;
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(number) : "r"(word), "r"(selector_));
    return number;
#endif
  }

 private:
  /// A digit for each byte of the number: a byte of the word, or from 4 to 7 a zero.
  unsigned selector_;
};

/// 4, 8 or 16 bytes that one instruction loads. If a double came in halves, a load that may be
/// skipped would be followed by a move, and so by a wait.
#if WINDROW_HIP
template <int bytes>
using Words = int __attribute__((ext_vector_type(bytes / 4)));
#else
template <int bytes>
using Words =
    std::conditional_t<bytes == 4, int, std::conditional_t<bytes == 8, long long, longlong2> >;
#endif

/// For what the kernel does not write, and may read again.
template <int bytes>
WINDROW_ON_GPU Words<bytes> load_words_cached(const void* address) {
#if WINDROW_HIP
  return *static_cast<const Words<bytes>*>(address);
#else
  return __ldg(static_cast<const Words<bytes>*>(address));
#endif
}

/// For what the kernel reads once, so that it does not push x out of the caches.
template <int bytes>
WINDROW_ON_GPU Words<bytes> load_words_streaming(const void* address) {
#if WINDROW_HIP
  return __builtin_nontemporal_load(static_cast<const Words<bytes>*>(address));
#else
  // Unlike __ldcs, this takes no line of the level 1 cache at all. It has no hint to prefetch 256
  // bytes, which slows slices of 16 rows by up to a fifth.
  Words<bytes> words;
  if constexpr (bytes == 4) {
    asm volatile("ld.global.nc.L1::no_allocate.b32 %0, [%1];" : "=r"(words) : "l"(address));
  } else if constexpr (bytes == 8) {
    asm volatile("ld.global.nc.L1::no_allocate.b64 %0, [%1];" : "=l"(words) : "l"(address));
  } else {
    asm volatile("ld.global.nc.L1::no_allocate.v2.b64 {%0, %1}, [%2];"
                 : "=l"(words.x), "=l"(words.y)
                 : "l"(address));
  }
  return words;
#endif
}

/// Asks the level 2 cache for a line, where the GPU can do that.
WINDROW_ON_GPU void prefetch([[maybe_unused]] const void* address) {
#if !WINDROW_HIP
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/// Unlike the loads above, this sees the thread's own stores.
template <int bytes>
WINDROW_ON_GPU Words<bytes> load_words(const void* address) {
  return *static_cast<const Words<bytes>*>(address);
}

template <int bytes>
WINDROW_ON_GPU void store_words(void* address, Words<bytes> words) {
  *static_cast<Words<bytes>*>(address) = words;
}

/// From global to shared memory. From Ampere on, it takes no register and the thread goes on.
template <int bytes>
WINDROW_ON_GPU void start_copy_of_words(void* target, const void* source) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(target));
  if constexpr (bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(to), "l"(source) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
                 :
                 : "r"(to), "l"(source), "n"(bytes)
                 : "memory");
  }
#else
  store_words<bytes>(target, load_words_cached<bytes>(source));
#endif
}

WINDROW_ON_GPU void wait_for_own_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

#if WINDROW_HIP
#define WINDROW_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads)
#elif __CUDA_ARCH__ == 750
// A multiprocessor of Turing holds only 1,024 threads.
#define WINDROW_LAUNCH_BOUNDS(threads, blocks) \
  __launch_bounds__(threads, (threads) * (blocks) > 1024 ? 1024 / (threads) : (blocks))
#else
#define WINDROW_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#endif

template <class Kernel>
__global__ void WINDROW_LAUNCH_BOUNDS(Kernel::most_threads, Kernel::resident_blocks)
    kernel_entry([[maybe_unused]] const Arguments<Kernel> arguments) {
#if __HIP_DEVICE_COMPILE__
  const Kernel& kernel = arguments_in_place<Kernel>().kernel;
#else
  const Kernel& kernel = arguments.kernel;
#endif
#if __CUDA_ARCH__ >= 900
  // No kernel tells the next one to start before it ends, since that slows small solves.
  if constexpr (Kernel::launches_early) asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  if constexpr (std::is_void_v<typename Kernel::Shared>) {
    kernel();
  } else if constexpr (std::is_unbounded_array_v<typename Kernel::Shared>) {
    extern __shared__ Words<16> sized_at_launch[];
    kernel(reinterpret_cast<std::byte*>(sized_at_launch));
  } else {
    __shared__ typename Kernel::Shared shared;
    kernel(shared);
  }
}

#if !WINDROW_HIP
/// Whether the code that the current GPU runs for a kernel has the wait above.
template <class Kernel>
bool waits_by_itself() {
  thread_local int known_gpu = -1;
  thread_local bool waits = false;
  int gpu = 0;
  check(cudaGetDevice(&gpu), "name itself");
  if (gpu != known_gpu) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel_entry<Kernel>), "load a kernel");
    waits = attributes.ptxVersion >= 90;
    known_gpu = gpu;
  }
  return waits;
}
#endif

/// Unlike <<< >>>, these calls return their own status, and not an earlier one of the caller's.
template <class Kernel>
void launch_on_stream(void* stream, BlockRange blocks, int threads, unsigned shared_bytes,
                      const Kernel& kernel) {
  const auto* entry = reinterpret_cast<const void*>(&kernel_entry<Kernel>);
#if WINDROW_HIP
  Arguments<Kernel> passed{blocks, kernel};
  void* arguments[] = {&passed};
  check(hipLaunchKernel(entry, dim3(blocks.count), dim3(threads), arguments, shared_bytes,
                        native(stream)),
        "launch a kernel");
#else
  Arguments<Kernel> passed{kernel};
  void* arguments[] = {&passed};
  if (shared_bytes > 0) {
    // The limit is the kernel's, which other threads launch too, so it is always the highest.
    int gpu = 0;
    int most = 0;
    check(cudaGetDevice(&gpu), "name itself");
    check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu),
          "describe itself");
    check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
          "load a kernel");
  }
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const unsigned attributes = Kernel::launches_early && waits_by_itself<Kernel>() ? 1 : 0;
  const cudaLaunchConfig_t launch{dim3(blocks.count), dim3(threads), shared_bytes,
                                  native(stream),     &early,        attributes};
  check(cudaLaunchKernelExC(&launch, entry, arguments), "launch a kernel");
#endif
}

/// Whether this build has code that the current GPU can run. Any one kernel shows that.
template <class Kernel>
bool can_load() {
  WINDROW_VENDOR(FuncAttributes) attributes{};
  const Status status = WINDROW_VENDOR(FuncGetAttributes)(
      &attributes, reinterpret_cast<const void*>(&kernel_entry<Kernel>));
  return !means_no_code(status);
}

}  // namespace windrow::gpu

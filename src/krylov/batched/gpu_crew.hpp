#pragma once

// The crews of krylov/batched/cpu_crew.hpp on a GPU, where each is a thread block. A worker is up
// to eight neighbouring threads, with one system each, and the room is in shared memory if it fits.

#include <algorithm>
#include <bit>

#include "exec/gpu_executor.hpp"
#include "krylov/batched/systems.hpp"

#define WINDROW_CREWS on_gpu

namespace windrow::batch::on_gpu {

template <class N>
struct Crew {
  static constexpr int lanes = 1;
  using Stride = int;

  std::int64_t first_system;
  N* room;
  int stride;
  int system_bits;

  WINDROW_ON_GPU int worker() const { return gpu::thread_index() >> system_bits; }
  WINDROW_ON_GPU int workers() const { return gpu::block_threads() >> system_bits; }
  WINDROW_ON_GPU static void sync() { gpu::block_barrier(); }
  WINDROW_ON_GPU static bool any(bool holds) { return gpu::ballot(holds) != 0; }

  template <class Body>
  WINDROW_ON_GPU static void in_lanes(const Body& body) {
    body(0);
  }
};

template <class N, class Job>
struct RunCrews : gpu::KernelDefaults {
  using Shared = gpu::SizedAtLaunch;
  static constexpr int most_threads = 512;

  std::int64_t count;
  int system_bits;
  std::int64_t room;
  N* rooms;  ///< Null if they are in shared memory.
  Job job;

  WINDROW_ON_GPU void operator()(std::byte* shared) const {
    const int systems = 1 << system_bits;
    const int own = gpu::thread_index() & (systems - 1);
    N* const whole = rooms != nullptr ? rooms + gpu::block_index() * room * systems
                                      : reinterpret_cast<N*>(shared);
    for (std::int64_t crew = gpu::block_index(); crew * systems < count;
         crew += gpu::block_count()) {
      // Or the multiples of the stride would overfill the scalar registers of an AMD GPU.
      job(Crew<N>{crew * systems + own, whole + own, gpu::opaque(systems), system_bits});
      gpu::block_barrier();
    }
  }
};

template <class N, class Job>
void run_crews(const OnGpu& exec, const Systems<N>& A, std::int64_t room, std::int64_t width,
               const Job& job) {
  const Device& device = exec.device();
  const gpu::driver::Properties& gpu = gpu::properties_of(device);
  const Tuning& tuning = state_of(device).tuning;
  const std::int64_t bytes_each = room * static_cast<std::int64_t>(sizeof(N));
  const bool is_shared = bytes_each <= gpu.most_shared_bytes;
  int systems = tuning.systems.value_or(group_size);
  while (is_shared && systems > 1 && systems * bytes_each > gpu.most_shared_bytes) systems /= 2;

  constexpr std::int64_t threads_for_latency = 1024;
  const std::int64_t crews = divide_up(A.count, systems);
  const std::int64_t fitting =
      is_shared ? gpu.most_shared_bytes / larger<std::int64_t>(systems * bytes_each, 1) : 2;
  const std::int64_t resident = std::clamp<std::int64_t>(crews / gpu.multiprocessors, 1, fitting);
  const auto useful =
      static_cast<std::uint64_t>(smaller(threads_for_latency / resident, width * systems));
  const int threads = tuning.block.value_or(std::clamp(static_cast<int>(std::bit_floor(useful)),
                                                       gpu.lanes, RunCrews<N, Job>::most_threads));

  const std::int64_t blocks = is_shared ? crews : smaller(crews, fitting * gpu.multiprocessors);
  N* const rooms = is_shared ? nullptr : state_of(device).scratch<N>(blocks * systems * room);
  gpu::launch(device, blocks,
              RunCrews<N, Job>{
                  {}, A.count, std::countr_zero(static_cast<unsigned>(systems)), room, rooms, job},
              threads, is_shared ? systems * bytes_each : 0);
}

/// The Executor's own sum would allocate.
template <class Holds>
std::int64_t count_where(const OnGpu& exec, std::int64_t count, const Holds& holds,
                         std::int64_t* room) {
  state_of(exec.device()).zero(room, sizeof(*room));
  gpu::launch(
      exec.device(), gpu::blocks_for(count),
      gpu::Reduce<false, Holds>{{}, count, holds, reinterpret_cast<unsigned long long*>(room)});
  return fetch(exec.device(), In<std::int64_t>(room, 1, Memory::device), 0);
}

}  // namespace windrow::batch::on_gpu

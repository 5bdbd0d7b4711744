#include "exec/bandwidth.hpp"
#include "exec/gpu_executor.hpp"
#include "exec/measurements.hpp"

namespace windrow {
namespace gpu {
namespace {

struct ReadAll : KernelDefaults {
  struct alignas(16) Pair {
    std::uint64_t low;
    std::uint64_t high;
  };
  static constexpr int loads_per_thread = 8;
  static constexpr int pairs_per_block = most_threads * loads_per_thread;

  std::uint64_t* words;

  WINDROW_ON_GPU void operator()() const {
    const Pair* pairs = reinterpret_cast<const Pair*>(words) +
                        std::int64_t{block_index()} * pairs_per_block + thread_index();
    std::uint64_t folded = 0;
    WINDROW_UNROLL
    for (int i = 0; i < loads_per_thread; ++i) {
      const Pair pair = load_streaming(pairs + i * most_threads);
      folded += pair.low ^ pair.high;
    }
    // A store that might happen keeps the loads from being optimised away.
    if (folded == 1) *words = 0;
  }
};

}  // namespace
}  // namespace gpu

double measure_read_bandwidth(const OnGpu& exec) {
  constexpr std::int64_t bytes = std::int64_t{1} << 30;
  constexpr int passes_per_trial = 16;
  return best_read_rate(exec, bytes, passes_per_trial,
                        [&](std::uint64_t* words, std::int64_t count) {
                          gpu::launch(exec.device(), count / 2 / gpu::ReadAll::pairs_per_block,
                                      gpu::ReadAll{{}, words});
                        });
}

}  // namespace windrow

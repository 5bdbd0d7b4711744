#include <algorithm>
#include <atomic>

#include "exec/bandwidth.hpp"
#include "exec/cpu_executor.hpp"
#include "exec/measurements.hpp"

namespace windrow {
namespace {

/// Reads several streams at once, a word of each cache line, which is the most that a core can
/// pull.
std::uint64_t touch_lines(const std::uint64_t* words, std::int64_t count, int streams) {
  constexpr int words_per_line = 8;
  const std::int64_t length = count / streams;
  std::uint64_t folded = 0;
  for (std::int64_t i = 0; i < length; i += words_per_line) {
    for (int stream = 0; stream < streams; ++stream) folded ^= words[stream * length + i];
  }
  return folded;
}

}  // namespace

double measure_read_bandwidth(const OnCpu& exec) {
  const int threads = exec.device().threads();
  // Several times the cache that this many cores can have.
  const std::int64_t bytes = std::max(512, 32 * threads) * (std::int64_t{1} << 20);
  std::atomic<std::uint64_t> sink;
  double best = 0;
  for (const int streams : {1, 2, 4}) {
    const auto read = [&](const std::uint64_t* words, std::int64_t count) {
      cpu::run_team(threads, [&](cpu::Worker worker) {
        const auto [begin, end] = worker.share(count);
        sink ^= touch_lines(words + begin, end - begin, streams);
      });
    };
    best = std::max(best, best_read_rate(exec, bytes, 1, read));
  }
  return best;
}

}  // namespace windrow

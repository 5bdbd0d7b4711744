#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "core/portable.hpp"
#include "windrow/array.hpp"

namespace windrow {

/// Zeros can be read faster than real data, so the words that are timed are scrambled.
struct Scramble {
  std::uint64_t* words;

  WINDROW_INLINE void operator()(std::int64_t i) const {
    words[i] = static_cast<std::uint64_t>(i) * 0x9E3779B97F4A7C15U;
  }
};

/// The best rate, in bytes a second, at which `read(words, count)` gets through `bytes` of memory.
template <class Executor, class Read>
double best_read_rate(const Executor& exec, std::int64_t bytes, int passes_per_trial,
                      const Read& read) {
  Array<std::uint64_t> words(exec.device(), bytes / 8, uninitialized);
  exec.for_each(words.size(), Scramble{words.data()});
  double best = 0;
  for (int trial = 0; trial < 7; ++trial) {
    exec.device().synchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int pass = 0; pass < passes_per_trial; ++pass) read(words.data(), words.size());
    exec.device().synchronize();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    best = std::max(best, static_cast<double>(bytes) * passes_per_trial / time.count());
  }
  return best;
}

}  // namespace windrow

#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/streaming.hpp"

namespace windrow::cpu {

/// For an array that is read from start to end, and outgrows the caches.
class ArrayPrefetcher {
 public:
  /// `first` and `bytes` are what is being read now.
  WINDROW_INLINE void follow(const void* first, std::size_t bytes) const {
    const char* const now = static_cast<const char*>(first);
    if (one_stream_) {
      prefetch_outer(now + one_stream_lead, bytes);
    } else if (bytes < cache_line) {
      // So little leaves no time to work out an address in the next stretch.
      __builtin_prefetch(now + short_lead);
    } else {
      for (std::size_t at = 0; at < bytes; at += cache_line) prefetch_in_next_stretch(now + at);
    }
  }

 private:
  static constexpr int one_stream_lead = 16 << 10;  // 4 KiB loses up to a third.
  static constexpr int short_lead = 1 << 10;

  /// Zen 3 reads four streams about 1.4 times as fast as one, but Zen 4 reads one faster.
  static bool prefers_one_stream() {
#ifdef __x86_64__
    return __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512f");
#else
    return false;
#endif
  }

  /// While a core goes through one stretch, this fetches the four quarters of the next together.
  WINDROW_INLINE static void prefetch_in_next_stretch(const char* now) {
    constexpr std::uintptr_t stretch = 64 << 10;
    constexpr std::uintptr_t streams = 4;
    const std::uintptr_t within = reinterpret_cast<std::uintptr_t>(now) % stretch;
    const std::uintptr_t stream = within / cache_line % streams;
    prefetch_outer(now - within + stretch + stream * (stretch / streams) + within / streams);
  }

  bool one_stream_ = prefers_one_stream();
};

}  // namespace windrow::cpu

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/portable.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace windrow::cpu {

inline constexpr std::size_t cache_line = 64;
/// What a thread wrote has left its caches once so much more has passed through them.
inline constexpr std::int64_t cached_bytes = 32 << 20;

/// It may name memory that does not exist. A function that only prefetches must be inlined, or GCC
/// drops the call.
WINDROW_INLINE void prefetch(const void* first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += cache_line) {
    __builtin_prefetch(static_cast<const char*>(first) + at);
  }
}

/// The same, as far as the level 2 cache, which can wait for more lines at once than level 1 can.
WINDROW_INLINE void prefetch_outer(const void* first, std::size_t bytes = 1) {
  for (std::size_t at = 0; at < bytes; at += cache_line) {
    __builtin_prefetch(static_cast<const char*>(first) + at, 0, 2);
  }
}

/// Stores past the caches, and without reading the lines first. `to` and `bytes` are multiples of
/// 16.
WINDROW_INLINE void store_streaming(void* to, const void* from, std::size_t bytes) {
#ifdef __SSE2__
  for (std::size_t i = 0; i < bytes / sizeof(__m128i); ++i) {
    _mm_stream_si128(static_cast<__m128i*>(to) + i,
                     _mm_loadu_si128(static_cast<const __m128i*>(from) + i));
  }
#else
  std::memcpy(to, from, bytes);
#endif
}

/// Orders those stores before whatever follows.
WINDROW_INLINE void finish_streaming() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace windrow::cpu

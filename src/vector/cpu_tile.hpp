#pragma once

#include <cstdint>
#include <cstring>

#include "core/portable.hpp"
#include "cpu/streaming.hpp"
#include "vector/work.hpp"

/// An output is the same as an input or apart from it, so no element depends on another.
#ifdef __clang__
#define WINDROW_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define WINDROW_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace windrow::vector {

/// A tile in the hands of one thread, as loops that the compiler turns into vector instructions.
class CpuTile {
 public:
  template <class V>
  struct Pack {
    alignas(cpu::cache_line) V element[tile_length];
    WINDROW_INLINE V& operator[](int e) { return element[e]; }
  };

  /// `uncached`: the vectors come from main memory, and outputs that are `streamed` go straight
  /// back.
  CpuTile(std::int64_t index, std::int64_t length, bool uncached, bool streamed = false)
      : first_(index * tile_length),
        size_(static_cast<int>(smaller<std::int64_t>(length - first_, tile_length))),
        uncached_(uncached),
        streamed_(streamed) {}

  template <class V>
  WINDROW_INLINE const V* load(const V* vector) const {
    if (uncached_) prefetch_next(vector + first_);
    return vector + first_;
  }

  template <class V>
  WINDROW_INLINE const V* load_if(bool wanted, const V* vector) const {
    static constexpr V zeros[tile_length]{};
    return wanted ? load(vector) : zeros;
  }

  template <class Function>
  WINDROW_INLINE void for_each(const Function& function) const {
    WINDROW_INDEPENDENT
    for (int e = 0; e < size_; ++e) function(e);
  }

  template <class Function>
  WINDROW_INLINE auto make(const Function& value_at) const {
    Pack<decltype(value_at(0))> pack;
    for_each([&](int e) { pack[e] = value_at(e); });
    return pack;
  }

  template <class V, class Function>
  WINDROW_INLINE void store(V* vector, const Function& value_at) const {
    const bool streams = streamed_ && size_ == tile_length;
    Pack<V> staged;
    V* const target = streams ? staged.element : vector + first_;
    for_each([&](int e) { target[e] = value_at(e); });
    if (streams) stream(staged, vector + first_);
  }

  template <class Sum, class Step>
  WINDROW_INLINE Sum fold(Sum none, const Step& step) const {
    Sum sums[accumulators];
    for (Sum& sum : sums) sum = none;
    int e = 0;
    for (; e + accumulators <= size_; e += accumulators) {
      WINDROW_INDEPENDENT
      for (int i = 0; i < accumulators; ++i) sums[i] = step(e + i, sums[i]);
    }
    for (int i = 0; e + i < size_; ++i) sums[i] = step(e + i, sums[i]);
    return add_halves<accumulators / 2>(sums);
  }

 private:
  template <int half, class Sum>
  WINDROW_INLINE static Sum add_halves(Sum* sums) {
    if constexpr (half == 0) {
      return sums[0];
    } else {
      for (int i = 0; i < half; ++i) sums[i] = sums[i] + sums[i + half];
      return add_halves<half / 2>(sums);
    }
  }

  template <class V>
  WINDROW_INLINE static void prefetch_next(const V* tile) {
#ifndef NO_PREFETCH
    const auto* next = reinterpret_cast<const char*>(tile + tile_length);
    for (std::size_t at = 0; at < sizeof(Pack<V>); at += cpu::cache_line) {
      __builtin_prefetch(next + at);
    }
#endif
  }

  /// A line that two tiles share goes through the cache, since half a line streams slowly.
  template <class V>
  WINDROW_INLINE static void stream(const Pack<V>& pack, V* tile) {
    const auto* from = reinterpret_cast<const char*>(pack.element);
    auto* to = reinterpret_cast<char*>(tile);
    const std::size_t tail = reinterpret_cast<std::uintptr_t>(to) % cpu::cache_line;
    if (tail == 0) return cpu::store_streaming(to, from, sizeof(pack));
    const std::size_t head = cpu::cache_line - tail;
    std::memcpy(to, from, head);
    cpu::store_streaming(to + head, from + head, sizeof(pack) - cpu::cache_line);
    std::memcpy(to + sizeof(pack) - tail, from + sizeof(pack) - tail, tail);
  }

  std::int64_t first_;
  int size_;
  bool uncached_;
  bool streamed_;
};

}  // namespace windrow::vector

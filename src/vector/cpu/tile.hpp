#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "cpu/compiled_for.hpp"
#include "cpu/streaming.hpp"

/// An output is the same as an input or apart from it, so no element depends on another.
#ifdef __clang__
#define WINDROW_ELEMENTWISE _Pragma("clang loop vectorize(assume_safety)")
#else
#define WINDROW_ELEMENTWISE _Pragma("GCC ivdep")
#endif

namespace windrow::vector {

/// How a tile treats the caches.
struct Traffic {
  bool prefetches = false;
  bool streams_outputs = false;  ///< They go past the caches.
};

/// A thread's tile is so short that all the vectors of an operation advance together, which the
/// hardware's prefetching needs.
template <int size>
class CpuTile {
 public:
  template <class V>
  struct Pack {
    V element[size];
    WINDROW_INLINE V& operator[](int e) { return element[e]; }
  };

  WINDROW_INLINE explicit CpuTile(std::int64_t first, Traffic traffic = {})
      : first_(first), traffic_(traffic) {}

  template <class V>
  WINDROW_INLINE const V* load(const V* vector) const {
    prefetch_after(vector + first_);
    return vector + first_;
  }

  template <class V>
  WINDROW_INLINE const V* load_if(bool wanted, const V* vector) const {
    static constexpr V zeros[size]{};
    return wanted ? load(vector) : zeros;
  }

  template <class Function>
  WINDROW_INLINE static void for_each(const Function& function) {
    WINDROW_ELEMENTWISE
    for (int e = 0; e < size; ++e) function(e);
  }

  template <class Predicate>
  WINDROW_INLINE static bool all(const Predicate& holds) {
    std::int64_t count = 0;
    for (int e = 0; e < size; ++e) count += holds(e) ? 1 : 0;
    return count == size;
  }

  template <class Function>
  WINDROW_INLINE static auto make(const Function& value_at) {
    Pack<decltype(value_at(0))> pack;
    for_each([&](int e) { pack[e] = value_at(e); });
    return pack;
  }

  template <class V, class Function>
  WINDROW_INLINE void store(V* vector, const Function& value_at) const {
    V* const target = vector + first_;
    if (size > 1 && traffic_.streams_outputs &&
        reinterpret_cast<std::uintptr_t>(target) % 16 == 0) {
      const Pack<V> values = make(value_at);
      return cpu::store_streaming(target, values.element, sizeof(values));
    }
    prefetch_after(target);
    for_each([&](int e) { target[e] = value_at(e); });
  }

 private:
  /// A tile's loads come in a burst, for which the hardware's own prefetching is too late.
  template <class V>
  WINDROW_INLINE void prefetch_after(const V* elements) const {
    constexpr int bytes_ahead = 4096;
    if (size > 1 && traffic_.prefetches)
      cpu::prefetch_outer(elements + bytes_ahead / sizeof(V), size * sizeof(V));
  }

  std::int64_t first_;
  Traffic traffic_;
};

/// Calls `visit(tile, first)` for elements [first, end): `step` at a time, and then one by one.
template <int step, class Visit>
WINDROW_FLATTENED void for_each_step(std::int64_t first, std::int64_t end, Traffic traffic,
                                     const Visit& visit) {
  for (; first + step <= end; first += step) visit(CpuTile<step>(first, traffic), first);
  for (; first < end; ++first) visit(CpuTile<1>(first), first);
}

}  // namespace windrow::vector

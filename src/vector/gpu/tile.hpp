#pragma once

#include <cstdint>

#include "gpu/kernel.hpp"
#include "vector/work.hpp"

namespace windrow::vector {

/// A team is a thread for each accumulator: a lane group of 32, or half of one of 64.
WINDROW_ON_GPU int team_index() { return gpu::thread_index() / accumulators; }
WINDROW_ON_GPU int team_lane() { return gpu::thread_index() % accumulators; }

/// So many teams may be one lane group, and then shuffle together.
inline constexpr int teams_in_step = gpu::has_wide_groups ? 2 : 1;
WINDROW_ON_GPU int first_team_in_step() { return team_index() & -teams_in_step; }

/// One thread's share of a tile that so many `threads` take, in registers. A tile past the end is
/// empty.
template <int threads>
class GpuTile {
  static constexpr int depth = tile_length / threads;

 public:
  template <class V>
  struct Pack {
    V element[depth];
    WINDROW_ON_GPU V& operator[](int e) { return element[e]; }
    WINDROW_ON_GPU V operator[](int e) const { return element[e]; }
  };

  WINDROW_ON_GPU GpuTile(std::int64_t index, std::int64_t length)
      : first_(index * tile_length + gpu::thread_index() % threads),
        left_(static_cast<int>(smaller<std::int64_t>(length - first_, tile_length))) {}

  template <class V>
  WINDROW_ON_GPU Pack<V> load(const V* vector) const {
    return load_if(true, vector);
  }

  /// Past the end, a thread reads its first element again: a branch around each load would have
  /// them wait for each other.
  template <class V>
  WINDROW_ON_GPU Pack<V> load_if(bool wanted, const V* vector) const {
    if (!wanted || !has(0)) return {};
    const auto load_all = [&](auto aligned) {
      return make([&](int e) {
        // Loads and stores give the cache no hint, since hints slow `scale_add_multi` on an H100.
        return gpu::load_writable<aligned>(vector + first_ + (has(e) ? e * threads : 0));
      });
    };
    return gpu::is_aligned(vector) ? load_all(std::true_type{}) : load_all(std::false_type{});
  }

  template <class Function>
  WINDROW_ON_GPU void for_each(const Function& function) const {
    WINDROW_UNROLL
    for (int e = 0; e < depth; ++e) function(e);
  }

  /// All threads must call.
  template <class Predicate>
  WINDROW_ON_GPU bool all(const Predicate& holds) const {
    bool fails = false;
    for_each([&](int e) { fails |= !holds(e); });
    return gpu::ballot(fails) == 0;
  }

  template <class Function>
  WINDROW_ON_GPU auto make(const Function& value_at) const {
    Pack<decltype(value_at(0))> pack;
    for_each([&](int e) { pack[e] = value_at(e); });
    return pack;
  }

  template <class V, class Function>
  WINDROW_ON_GPU void store(V* vector, const Function& value_at) const {
    const Pack<V> values = make(value_at);
    const bool aligned = gpu::is_aligned(vector);
    for_each([&](int e) {
      if (has(e)) gpu::store_callers(vector + first_ + e * threads, values[e], aligned);
    });
  }

  /// The team's first thread gets the sum. All threads must call.
  template <class Sum, class Step>
  WINDROW_ON_GPU Sum fold(Sum sum, const Step& step) const {
    static_assert(threads == accumulators);
    for_each([&](int e) {
      const Sum next = step(e, sum);
      if (has(e)) sum = next;
    });
    WINDROW_UNROLL
    for (int half = accumulators / 2; half > 0; half /= 2) sum = sum + gpu::shuffle_down(sum, half);
    return sum;
  }

 private:
  WINDROW_ON_GPU bool has(int e) const { return e * threads < left_; }

  std::int64_t first_;
  int left_;  ///< Elements from `first_` on.
};

using TeamTile = GpuTile<accumulators>;

}  // namespace windrow::vector

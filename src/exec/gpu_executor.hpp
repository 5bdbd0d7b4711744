#pragma once

// The primitives of exec/executor.hpp, as kernels.

#include <bit>
#include <cstdint>

#include "device/fetch_index.hpp"
#include "exec/executor.hpp"
#include "gpu/kernel.hpp"

namespace windrow::gpu {

template <class Body>
struct ForEach : KernelDefaults {
  std::int64_t count;
  Body body;

  WINDROW_ON_GPU void operator()() const {
    const std::int64_t step = std::int64_t{block_count()} * most_threads;
    const std::int64_t first = std::int64_t{block_index()} * most_threads + thread_index();
    for (std::int64_t i = first; i < count; i += step) body(i);
  }
};

template <class Body>
struct EachLane {
  int lane_bits;
  Body body;

  WINDROW_ON_GPU void operator()(std::int64_t i) const {
    body(i >> lane_bits, static_cast<int>(i) & ((1 << lane_bits) - 1));
  }
};

inline constexpr int narrowest_group = 32;

template <class Summary, class Visit>
struct Summarise : KernelDefaults {
  std::int64_t groups;
  int lanes;
  Visit visit;
  Summary* out;

  WINDROW_ON_GPU void operator()() const {
    const std::int64_t group =
        (std::int64_t{block_index()} * most_threads + thread_index()) / narrowest_group;
    const int member = thread_index() % narrowest_group;
    Summary own;
    for (int lane = member; group < groups && lane < lanes; lane += narrowest_group)
      read_by_lanes(visit)(group, lane, own);
    for (int distance = 1; distance < narrowest_group; distance *= 2)
      own.merge(shuffle_down(own, distance));
    if (group < groups && member == 0) out[group] = own;
  }
};

/// Integers add up to the same in any order, so this may use atomics.
template <bool take_maximum, class Term>
struct Reduce : KernelDefaults {
  std::int64_t count;
  Term term;
  unsigned long long* total;

  WINDROW_ON_GPU static std::int64_t combine(std::int64_t a, std::int64_t b) {
    return take_maximum ? larger(a, b) : a + b;
  }

  WINDROW_ON_GPU void operator()() const {
    const std::int64_t step = std::int64_t{block_count()} * most_threads;
    const std::int64_t first = std::int64_t{block_index()} * most_threads + thread_index();
    std::int64_t own = 0;
    for (std::int64_t i = first; i < count; i += step) own = combine(own, read_by_lanes(term)(i));

    for (int distance = 1; distance < narrowest_group; distance *= 2) {
      own = combine(own, shuffle_down(own, distance));
    }
    if (thread_index() % narrowest_group != 0 || own == 0) return;
    if constexpr (take_maximum) {
      atomic_max(total, own);
    } else {
      atomic_add(total, own);
    }
  }
};

inline std::int64_t blocks_for(std::int64_t count) {
  return divide_up(count, KernelDefaults::most_threads);
}

}  // namespace windrow::gpu

namespace windrow {

template <>
template <class Body>
void OnGpu::for_each(std::int64_t count, const Body& body, std::int64_t /*cost*/) const {
  constexpr std::int64_t most_blocks = 1 << 20;
  gpu::launch(device_, smaller(gpu::blocks_for(count), most_blocks),
              gpu::ForEach<Body>{{}, count, body});
}

template <>
template <class Body>
void OnGpu::for_each_lane(std::int64_t groups, int lanes, const std::int64_t* /*offsets*/,
                          const Body& body) const {
  for_each(groups * lanes,
           gpu::EachLane<Body>{std::countr_zero(static_cast<unsigned>(lanes)), body});
}

template <>
template <class Summary, class Visit>
Array<Summary> OnGpu::summarise(std::int64_t groups, int lanes, const std::int64_t* /*offsets*/,
                                const Visit& visit) const {
  Array<Summary> summaries(device_, groups, uninitialized);
  gpu::launch(device_, gpu::blocks_for(groups * gpu::narrowest_group),
              gpu::Summarise<Summary, Visit>{{}, groups, lanes, visit, summaries.data()});
  return summaries;
}

template <>
template <bool take_maximum, class Term>
std::int64_t OnGpu::reduce(std::int64_t count, const Term& term, std::int64_t /*cost*/) const {
  if (count == 0) return 0;
  Arena::Scope scope = temporaries();
  auto* const total = scope.take<std::int64_t>(1);
  gpu::driver::zero(total, sizeof(*total), device_.stream());
  const std::int64_t resident = gpu::blocks_for(gpu::properties_of(device_).resident_threads);
  gpu::launch(device_, smaller(gpu::blocks_for(count), resident),
              gpu::Reduce<take_maximum, Term>{
                  {}, count, term, reinterpret_cast<unsigned long long*>(total)});
  return fetch(device_, VectorView<const std::int64_t>(total, 1, Memory::device), 0);
}

template <>
Array<std::uint32_t> OnGpu::histogram(Indices keys, std::int64_t count, std::int64_t bins) const;
template <>
void OnGpu::exclusive_scan(Array<std::int64_t>& values) const;
template <>
void OnGpu::sort_by_key(Array<std::uint64_t>& keys, Array<std::int64_t>& payload, int bits) const;
template <>
Array<std::uint16_t> OnGpu::sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                            int window) const;

}  // namespace windrow

#pragma once

#include <bit>
#include <cstdint>

#include "core/indices.hpp"
#include "gpu/kernel.hpp"
#include "gpu/primitives.hpp"
#include "windrow/array.hpp"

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
      visit(group, lane, own);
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
    for (std::int64_t i = first; i < count; i += step) own = combine(own, term(i));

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

/// The primitives over which set-up code is written; cpu::Executor says what each one does.
class Executor {
 public:
  explicit Executor(const Device& device) : device_(device) {}

  const Device& device() const { return device_; }

  template <class Body>
  void for_each(std::int64_t count, const Body& body) const {
    constexpr std::int64_t most_blocks = 1 << 20;
    launch(device_, smaller(blocks_for(count), most_blocks), ForEach<Body>{{}, count, body});
  }

  template <class Body>
  void for_each_lane(std::int64_t groups, int lanes, const std::int64_t* /*offsets*/,
                     const Body& body) const {
    for_each(groups * lanes, EachLane<Body>{std::countr_zero(static_cast<unsigned>(lanes)), body});
  }

  template <class Summary, class Visit>
  Array<Summary> summarise(std::int64_t groups, int lanes, const std::int64_t* /*offsets*/,
                           const Visit& visit) const {
    Array<Summary> summaries(device_, groups, uninitialized);
    launch(device_, blocks_for(groups * narrowest_group),
           Summarise<Summary, Visit>{{}, groups, lanes, visit, summaries.data()});
    return summaries;
  }

  Array<std::uint32_t> histogram(Indices keys, std::int64_t count, std::int64_t bins) const;

  template <class Term>
  std::int64_t sum(std::int64_t count, const Term& term) const {
    return reduce<false>(count, term);
  }

  template <class Term>
  std::int64_t maximum(std::int64_t count, const Term& term) const {
    return reduce<true>(count, term);
  }

  void exclusive_scan(Array<std::int64_t>& values) const { gpu::exclusive_scan(device_, values); }

  void sort_by_key(Array<std::uint64_t>& keys, Array<std::int64_t>& payload, int bits) const {
    gpu::sort_by_key(device_, keys, payload, bits);
  }

  Array<std::uint16_t> sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                       int window) const;

 private:
  static std::int64_t blocks_for(std::int64_t count) {
    return divide_up(count, KernelDefaults::most_threads);
  }

  template <bool take_maximum, class Term>
  std::int64_t reduce(std::int64_t count, const Term& term) const {
    if (count == 0) return 0;
    if (total_.size() == 0) total_ = Array<unsigned long long>(device_, 1, uninitialized);
    driver::zero(total_.data(), sizeof(unsigned long long), device_.stream());
    const std::int64_t resident = blocks_for(properties_of(device_).resident_threads);
    launch(device_, smaller(blocks_for(count), resident),
           Reduce<take_maximum, Term>{{}, count, term, total_.data()});
    return static_cast<std::int64_t>(total_.to_host().front());
  }

  const Device& device_;
  mutable Array<unsigned long long> total_;
};

}  // namespace windrow::gpu

#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mutex>

#include "core/indices.hpp"
#include "cpu/threads.hpp"
#include "windrow/array.hpp"

namespace windrow::cpu {

/// The primitives over which set-up code is written. gpu::Executor has the same ones.
class Executor {
 public:
  explicit Executor(const Device& device) : device_(device) {}

  const Device& device() const { return device_; }

  /// Calls `body(i)` for each i in [0, count), in any order.
  template <class Body>
  void for_each(std::int64_t count, const Body& body) const {
    run_team(threads_for(device_, count), [&, body](Worker worker) {
      const auto [begin, end] = worker.share(count);
      for (std::int64_t i = begin; i < end; ++i) body(i);
    });
  }

  /// Calls `body(group, lane)` for groups whose sizes `offsets` gives, or that are alike if it is
  /// null. Threads divide the groups as a product does, so each page is first touched by the thread
  /// that will read it.
  template <class Body>
  void for_each_lane(std::int64_t groups, int lanes, const std::int64_t* offsets,
                     const Body& body) const {
    for_each_group(groups, lanes, offsets, [=](std::int64_t group) {
      for (int lane = 0; lane < lanes; ++lane) body(group, lane);
    });
  }

  /// For each such group, what `visit(group, lane, summary)` gathers over its lanes. They may be
  /// divided among several summaries, which start empty and `merge` in any order.
  template <class Summary, class Visit>
  Array<Summary> summarise(std::int64_t groups, int lanes, const std::int64_t* offsets,
                           const Visit& visit) const {
    Array<Summary> summaries(device_, groups, uninitialized);
    for_each_group(groups, lanes, offsets, [=, out = summaries.data()](std::int64_t group) {
      Summary summary;
      for (int lane = 0; lane < lanes; ++lane) visit(group, lane, summary);
      out[group] = summary;
    });
    return summaries;
  }

  /// How often each number below `bins` is among the first `count` keys.
  Array<std::uint32_t> histogram(Indices keys, std::int64_t count, std::int64_t bins) const;

  /// The sum of `term(i)`, none of which is negative.
  template <class Term>
  std::int64_t sum(std::int64_t count, const Term& term) const {
    return reduce(count, term, std::plus{});
  }

  /// The largest `term(i)`, or 0.
  template <class Term>
  std::int64_t maximum(std::int64_t count, const Term& term) const {
    return reduce(count, term, [](std::int64_t a, std::int64_t b) { return larger(a, b); });
  }

  /// Replaces each element by the sum of those before it.
  void exclusive_scan(Array<std::int64_t>& values) const;

  /// Sorts stably by the low `bits` bits of the keys, and moves the payload along.
  void sort_by_key(Array<std::uint64_t>& keys, Array<std::int64_t>& payload, int bits) const;

  /// For each window of keys, their positions in it, sorted stably by falling key.
  Array<std::uint16_t> sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                       int window) const;

 private:
  template <class Body>
  void for_each_group(std::int64_t groups, int lanes, const std::int64_t* offsets,
                      const Body& body) const {
    if (groups == 0) return;
    const std::int64_t slots = offsets == nullptr ? 0 : offsets[groups] - offsets[0];
    run_team(threads_for(device_, slots + groups * lanes), [&](Worker worker) {
      // No store can alias a local copy, so what it holds stays in registers.
      const Body own = body;
      const auto [begin, end] =
          offsets == nullptr ? worker.share(groups) : worker.share(groups, offsets, lanes);
      for (std::int64_t group = begin; group < end; ++group) own(group);
    });
  }

  template <class Term, class Combine>
  std::int64_t reduce(std::int64_t count, const Term& term, const Combine& combine) const {
    std::int64_t total = 0;
    std::mutex mutex;
    run_team(threads_for(device_, count), [&, term](Worker worker) {
      const auto [begin, end] = worker.share(count);
      std::int64_t own = 0;
      for (std::int64_t i = begin; i < end; ++i) own = combine(own, std::int64_t{term(i)});
      const std::lock_guard lock(mutex);
      total = combine(total, own);
    });
    return total;
  }

  const Device& device_;
};

}  // namespace windrow::cpu

#pragma once

// The primitives of exec/executor.hpp, on a CPU's threads.

#include <cstdint>
#include <mutex>

#include "cpu/threads.hpp"
#include "exec/executor.hpp"

namespace windrow {
namespace cpu {

template <class Body>
void for_each_group(const Device& device, std::int64_t groups, std::int64_t cost,
                    const std::int64_t* offsets, const Body& body) {
  if (groups == 0) return;
  const std::int64_t slots = offsets == nullptr ? 0 : offsets[groups] - offsets[0];
  run_team(threads_for(device, slots + groups * cost), [&](Worker worker) {
    // No store can alias a local copy, so what it holds stays in registers.
    const Body own = body;
    const auto [begin, end] =
        offsets == nullptr ? worker.share(groups) : worker.share(groups, offsets, cost);
    for (std::int64_t group = begin; group < end; ++group) own(group);
  });
}

}  // namespace cpu

template <>
template <class Body>
void OnCpu::for_each(std::int64_t count, const Body& body, std::int64_t cost) const {
  cpu::for_each_group(device_, count, cost, nullptr, body);
}

template <>
template <class Body>
void OnCpu::for_each_lane(std::int64_t groups, int lanes, const std::int64_t* offsets,
                          const Body& body) const {
  cpu::for_each_group(device_, groups, lanes, offsets, [=](std::int64_t group) {
    for (int lane = 0; lane < lanes; ++lane) body(group, lane);
  });
}

template <>
template <class Summary, class Visit>
Array<Summary> OnCpu::summarise(std::int64_t groups, int lanes, const std::int64_t* offsets,
                                const Visit& visit) const {
  Array<Summary> summaries(device_, groups, uninitialized);
  cpu::for_each_group(device_, groups, lanes, offsets,
                      [=, out = summaries.data()](std::int64_t group) {
                        Summary summary;
                        for (int lane = 0; lane < lanes; ++lane) visit(group, lane, summary);
                        out[group] = summary;
                      });
  return summaries;
}

template <>
template <bool take_maximum, class Term>
std::int64_t OnCpu::reduce(std::int64_t count, const Term& term, std::int64_t cost) const {
  const auto combine = [](std::int64_t a, std::int64_t b) {
    return take_maximum ? larger(a, b) : a + b;
  };
  std::int64_t total = 0;
  std::mutex mutex;
  cpu::run_team(cpu::threads_for(device_, count * cost), [&, term](cpu::Worker worker) {
    const auto [begin, end] = worker.share(count);
    std::int64_t own = 0;
    for (std::int64_t i = begin; i < end; ++i) own = combine(own, term(i));
    const std::lock_guard lock(mutex);
    total = combine(total, own);
  });
  return total;
}

template <>
Array<std::uint32_t> OnCpu::histogram(Indices keys, std::int64_t count, std::int64_t bins) const;
template <>
void OnCpu::exclusive_scan(Array<std::int64_t>& values) const;
template <>
void OnCpu::sort_by_key(Array<std::uint64_t>& keys, Array<std::int64_t>& payload, int bits) const;
template <>
Array<std::uint16_t> OnCpu::sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                            int window) const;

}  // namespace windrow

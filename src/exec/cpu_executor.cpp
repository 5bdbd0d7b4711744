#include "exec/cpu_executor.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace windrow {

using cpu::run_team;
using cpu::threads_for;
using cpu::Worker;

template <>
void OnCpu::exclusive_scan(Array<std::int64_t>& values) const {
  const int threads = threads_for(device_, values.size());
  Array<std::int64_t> totals(device_, threads, uninitialized);
  std::int64_t* const data = values.data();
  run_team(threads, [&](Worker worker) {
    const auto [begin, end] = worker.share(values.size());
    totals.data()[worker.index] = std::reduce(data + begin, data + end);
  });
  run_team(threads, [&](Worker worker) {
    const auto [begin, end] = worker.share(values.size());
    std::int64_t running = std::reduce(totals.data(), totals.data() + worker.index);
    for (std::int64_t i = begin; i < end; ++i) running += std::exchange(data[i], running);
  });
}

// One thread, since several would fight over the lines of the commonest keys.
template <>
Array<std::uint32_t> OnCpu::histogram(Indices keys, std::int64_t count, std::int64_t bins) const {
  Array<std::uint32_t> counts(device_, bins);
  std::uint32_t* const out = counts.data();
  for (std::int64_t i = 0; i < count; ++i) ++out[keys[i]];
  return counts;
}

// A radix sort from the lowest digit up.
template <>
void OnCpu::sort_by_key(Array<std::uint64_t>& keys, Array<std::int64_t>& payload, int bits) const {
  const std::int64_t count = keys.size();
  if (count < 2 || bits == 0) return;
  constexpr int widest_digit = 11;  // The lines being filled then stay in the level 2 cache.
  const int digit_bits = divide_up(bits, divide_up(bits, widest_digit));
  const std::int64_t buckets = std::int64_t{1} << digit_bits;
  const int threads = threads_for(device_, count);
  Array<std::uint64_t> sorted_keys(device_, count, uninitialized);
  Array<std::int64_t> sorted_payload(device_, count, uninitialized);
  Array<std::int64_t> cursors(device_, threads * buckets, uninitialized);

  for (int shift = 0; shift < bits; shift += digit_bits) {
    const std::uint64_t mask = (std::uint64_t{1} << std::min(digit_bits, bits - shift)) - 1;
    const std::uint64_t* const key = keys.data();
    run_team(threads, [&, shift, mask, key](Worker worker) {
      const auto [begin, end] = worker.share(count);
      std::int64_t* const cursor = cursors.data() + worker.index * buckets;
      std::fill_n(cursor, buckets, 0);
      for (std::int64_t i = begin; i < end; ++i) ++cursor[key[i] >> shift & mask];
    });
    for (std::int64_t bucket = 0, running = 0; bucket < buckets; ++bucket) {
      for (int worker = 0; worker < threads; ++worker)
        running += std::exchange(cursors.data()[worker * buckets + bucket], running);
    }
    run_team(threads, [&, shift, mask, key](Worker worker) {
      const auto [begin, end] = worker.share(count);
      std::int64_t* const cursor = cursors.data() + worker.index * buckets;
      for (std::int64_t i = begin; i < end; ++i) {
        const std::int64_t place = cursor[key[i] >> shift & mask]++;
        sorted_keys.data()[place] = key[i];
        sorted_payload.data()[place] = payload.data()[i];
      }
    });
    std::swap(keys, sorted_keys);
    std::swap(payload, sorted_payload);
  }
}

// A counting sort of each window.
template <>
Array<std::uint16_t> OnCpu::sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                            int window) const {
  Array<std::uint16_t> order(device_, keys.size(), uninitialized);
  const int threads = threads_for(device_, keys.size());
  const int stride = largest_key + 32;  // Threads share no cache line.
  Array<int> cursors(device_, std::int64_t{threads} * stride, uninitialized);
  run_team(threads, [&](Worker worker) {
    int* cursor = cursors.data() + worker.index * stride;
    const auto [begin, end] = worker.share(divide_up(keys.size(), window));
    for (std::int64_t first = begin * window; first < end * window; first += window) {
      const std::uint16_t* key = keys.data() + first;
      const auto size = static_cast<int>(std::min<std::int64_t>(window, keys.size() - first));
      const int top = *std::max_element(key, key + size);
      std::fill_n(cursor, top + 1, 0);
      for (int i = 0; i < size; ++i) ++cursor[key[i]];
      for (int k = top, running = 0; k >= 0; --k) running += std::exchange(cursor[k], running);
      for (int i = 0; i < size; ++i) {
        order.data()[first + cursor[key[i]]++] = static_cast<std::uint16_t>(i);
      }
    }
  });
  return order;
}

}  // namespace windrow

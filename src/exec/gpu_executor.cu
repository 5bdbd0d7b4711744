#include "exec/gpu_executor.hpp"

#include "gpu/primitives.hpp"

namespace windrow {

template <>
Array<std::uint32_t> OnGpu::histogram(Indices keys, std::int64_t count, std::int64_t bins) const {
  Array<std::uint32_t> counts(device_, bins);
  for_each(count, [=, out = counts.data()] WINDROW_LAMBDA(std::int64_t i) {
    gpu::atomic_add(out + keys[i], 1U);
  });
  return counts;
}

template <>
void OnGpu::exclusive_scan(Array<std::int64_t>& values) const {
  gpu::exclusive_scan(device_, values);
}

template <>
void OnGpu::sort_by_key(Array<std::uint64_t>& keys, Array<std::int64_t>& payload, int bits) const {
  gpu::sort_by_key(device_, keys, payload, bits);
}

// One sort by (window, falling key) sorts every window.
template <>
Array<std::uint16_t> OnGpu::sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                            int window) const {
  const std::int64_t count = keys.size();
  const auto key_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(largest_key)));
  const auto window_bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count / window)));
  Array<std::uint64_t> ranks(device_, count, uninitialized);
  Array<std::int64_t> positions(device_, count, uninitialized);
  Array<std::uint16_t> order(device_, count, uninitialized);

  for_each(count, [=, key = keys.data(), rank = ranks.data(),
                   position = positions.data()] WINDROW_LAMBDA(std::int64_t i) {
    rank[i] = (i / window) << key_bits | (largest_key - key[i]);
    position[i] = i % window;
  });
  sort_by_key(ranks, positions, window_bits + key_bits);
  for_each(count, [from = positions.data(), to = order.data()] WINDROW_LAMBDA(std::int64_t i) {
    to[i] = static_cast<std::uint16_t>(from[i]);
  });
  return order;
}

}  // namespace windrow

#include "gpu/executor.hpp"

namespace windrow::gpu {

Array<std::uint32_t> Executor::histogram(Indices keys, std::int64_t count,
                                         std::int64_t bins) const {
  Array<std::uint32_t> counts(device_, bins);
  for_each(count, [=, out = counts.data()] WINDROW_LAMBDA(std::int64_t i) {
    atomic_add(out + keys[i], 1U);
  });
  return counts;
}

// One sort by (window, falling key) sorts every window.
Array<std::uint16_t> Executor::sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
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

}  // namespace windrow::gpu

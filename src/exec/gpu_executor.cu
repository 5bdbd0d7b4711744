#include "exec/gpu_executor.hpp"

#include "exec/gpu_team.hpp"
#include "gpu/primitives.hpp"

namespace windrow {
namespace {

/// A team sorts a window by (falling key, position).
struct SortWindows {
  static constexpr int largest_window = 1024;

  const std::uint16_t* keys;
  std::int64_t count;
  int largest_key;
  int window;
  std::uint16_t* order;

  WINDROW_ON_GPU void operator()(const OnGpu::Team& team) const {
    auto* const ranks = team.scratch<std::int32_t>();
    team.for_each_item([&](std::int64_t item, bool is_real) {
      const std::int64_t first = item * window;
      const int size = is_real ? static_cast<int>(smaller<std::int64_t>(window, count - first)) : 0;
      for (int i = team.lane(); i < size; i += team.lanes())
        ranks[i] = (largest_key - keys[first + i]) * largest_window + i;
      team.sync();
      team.sort(ranks, size, ranks);
      for (int i = team.lane(); i < size; i += team.lanes())
        order[first + i] = static_cast<std::uint16_t>(ranks[i] % largest_window);
    });
  }
};

}  // namespace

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

template <>
Array<std::uint16_t> OnGpu::sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                            int window) const {
  const std::int64_t count = keys.size();
  Array<std::uint16_t> order(device_, count, uninitialized);
  if (window <= SortWindows::largest_window) {
    run_teams({divide_up(count, window), window, 0, 4 * window},
              SortWindows{keys.data(), count, largest_key, window, order.data()});
    return order;
  }

  // One sort by (window, falling key) sorts every window.
  const auto key_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(largest_key)));
  const auto window_bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count / window)));
  Array<std::uint64_t> ranks(device_, count, uninitialized);
  Array<std::int64_t> positions(device_, count, uninitialized);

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

#pragma once

// Where the blocks of a reduction meet. Each publishes its sums. The last block of a family to
// arrive adds the family's sums, and takes them one level up the tree, until one block is left.

#include <bit>
#include <cstdint>

#include "vector/gpu/tile.hpp"

namespace windrow::vector {

inline constexpr int largest_family = 512;
inline constexpr int sums_per_lane = largest_family / accumulators;

/// Adds `count` consecutive sums pairwise.
template <int count, class SumAt>
WINDROW_ON_GPU auto add_unrolled(int first, const SumAt& sum_at) {
  if constexpr (count == 1) {
    return sum_at(first);
  } else {
    return add_unrolled<count / 2>(first, sum_at) +
           add_unrolled<count / 2>(first + count / 2, sum_at);
  }
}

/// For `groups` of the items, each with a block for each part. Blocks have `teams`.
template <class Operation, int teams>
class SumTree {
  using Sum = typename Operation::Sum;

 public:
  /// It leaves the first so many sums of the scratch memory `spare`.
  SumTree(const Device& device, std::int64_t parts, int groups, int items, std::int64_t spare = 0)
      : groups_(groups), items_(items) {
    detail::DeviceState& state = state_of(device);
    const int family_size = state.tuning.fan_in.value_or(largest_family);
    std::int64_t families = 0;
    for (std::int64_t nodes = parts; nodes > 1; families += nodes) {
      nodes = divide_up(nodes, family_size);
    }
    family_bits_ = std::countr_zero(static_cast<unsigned>(family_size));
    published_ = state.scratch<Sum>(spare + families * items * largest_family) + spare;
    arrivals_ = state.arrival_counters(families * groups);
  }

  /// Blocks that run at the same time take the same part, so the cache serves an input they share.
  WINDROW_ON_GPU int group() const { return gpu::block_index() % groups_; }
  WINDROW_ON_GPU int part() const { return gpu::block_index() / groups_; }

  /// The block's sum of an item is that of `lane_sum(item)` over a team. All threads must call.
  template <class LaneSum>
  WINDROW_ON_GPU void climb(const Operation& operation, Items items, bool& shared_flag,
                            const LaneSum& lane_sum) const {
    Node node{part(), gpu::block_count() / groups_, 0};
    publish(operation, node, items, lane_sum);

    while (node.count > 1) {
      const int family = family_of(node);
      const int eldest = node.index >> family_bits_ << family_bits_;
      const int size = smaller(node.count - eldest, 1 << family_bits_);
      unsigned* const counter = arrivals_ + std::int64_t{family} * groups_ + group();
      if (!gpu::arrive_as_block(counter, size, shared_flag)) return;

      const int parents = ((node.count - 1) >> family_bits_) + 1;
      node = {node.index >> family_bits_, parents, node.first_family + parents};
      publish(operation, node, items, [&](int item) {
        const Sum* const sums = sums_of(family, item) + team_lane();
        return add_unrolled<sums_per_lane>(0, [&](int i) {
          const bool exists = team_lane() * sums_per_lane + i < size;
          return exists ? gpu::load_published(sums + i * accumulators) : operation.none();
        });
      });
    }
  }

 private:
  /// A place in the tree.
  struct Node {
    int index;
    int count;         ///< Of the nodes on this level.
    int first_family;  ///< How many families the levels below have.
  };

  /// A team adds its lanes' sums for an item, and leaves the total for the level above.
  template <class LaneSum>
  WINDROW_ON_GPU void publish(const Operation& operation, Node node, Items items,
                              const LaneSum& lane_sum) const {
    WINDROW_NO_UNROLL
    for (int first = items.begin; first < items.end; first += teams) {
      const int item = first + team_index();
      const bool has_item = item < items.end;
      const Sum total = gpu::sum_lanes<accumulators>(has_item ? lane_sum(item) : operation.none());
      if (!has_item || team_lane() != 0) continue;
      if (node.count == 1) {
        operation.finish(item, total);
      } else {
        // Transposed, so that lanes read neighbouring addresses and add neighbouring sums.
        const int child = node.index & ((1 << family_bits_) - 1);
        sums_of(family_of(node),
                item)[child % sums_per_lane * accumulators + child / sums_per_lane] = total;
      }
    }
  }

  WINDROW_ON_GPU int family_of(Node node) const {
    return node.first_family + (node.index >> family_bits_);
  }
  WINDROW_ON_GPU Sum* sums_of(std::int64_t family, int item) const {
    return published_ + (family * items_ + item) * largest_family;
  }

  int groups_;
  int items_;
  int family_bits_;
  Sum* published_;
  unsigned* arrivals_;
};

}  // namespace windrow::vector

#include <algorithm>
#include <numeric>

#include "csr/banded_order.hpp"

namespace windrow::sparse {
namespace {

class Graph {
 public:
  Graph(std::int32_t nodes, std::span<const std::uint64_t> links)
      : starts_(detail::host_zeros<std::int64_t>(nodes + std::int64_t{2})),
        neighbours_(detail::host_zeros<std::int32_t>(2 * std::ssize(links))) {
    const auto both_ways = [&](const auto& visit) {
      for (const std::uint64_t link : links) {
        visit(link >> 32, link & UINT32_MAX);
        visit(link & UINT32_MAX, link >> 32);
      }
    };
    both_ways([&](std::uint64_t from, std::uint64_t /*to*/) { ++starts_[from + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    both_ways([&](std::uint64_t from, std::uint64_t to) {
      neighbours_[starts_[from + 1]++] = static_cast<std::int32_t>(to);
    });
  }

  std::span<const std::int32_t> around(std::int32_t node) const {
    return std::span(neighbours_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

 private:
  std::vector<std::int64_t> starts_;
  std::vector<std::int32_t> neighbours_;
};

}  // namespace

Layers order_in_layers(std::int32_t nodes, std::span<const std::uint64_t> links) {
  // The second search starts where the first has ended, and so at an end of the graph.
  constexpr int searches = 2;
  const Graph graph(nodes, links);
  std::vector<std::int32_t> queue = detail::host_zeros<std::int32_t>(nodes);
  std::vector<std::uint8_t> visits = detail::host_zeros<std::uint8_t>(nodes);
  Layers layers{detail::host_zeros<std::int32_t>(nodes)};
  for (std::int32_t node = 0, end = 0; node < nodes; ++node) {
    if (visits[node] > 0) continue;
    const std::int32_t first = end;
    for (int search = 1; search <= searches; ++search) {
      queue[first] = search == 1 ? node : queue[end - 1];
      ++visits[queue[first]];
      end = first + 1;
      for (std::int32_t place = first, layer_end = end; place < end; ++place) {
        if (place == layer_end) {
          layer_end = end;
          if (search == searches)
            layers.largest = std::max<std::int64_t>(layers.largest, end - place);
        }
        layers.place_of_node[queue[place]] = place;
        for (const std::int32_t other : graph.around(queue[place])) {
          if (visits[other] == search) continue;
          ++visits[other];
          queue[end++] = other;
        }
      }
    }
  }
  return layers;
}

}  // namespace windrow::sparse

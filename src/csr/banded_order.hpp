#pragma once

// A numbering in which linked rows are close together.

#include <cstdint>
#include <span>
#include <vector>

#include "core/arithmetic.hpp"
#include "csr/sorted_csr.hpp"

namespace windrow::sparse {

/// The rows of a square pattern, in their new order. It is the same on every device.
template <class Executor>
Array<std::int32_t> banded_order(const Executor& exec, const Pattern& pattern);

/// Row i of the result is the pattern's row `order[i]`, with its columns renumbered alike. They
/// keep their order, and so no longer ascend.
template <class Executor>
Pattern renumbered_pattern(const Executor& exec, const Pattern& pattern, const std::int32_t* order);

/// For that pattern.
template <class Executor, class N>
Array<N> renumbered_values(const Executor& exec, const CsrRows<InDouble<N>>& A,
                           const std::int32_t* order, const Pattern& renumbered);

template <class Executor>
double fresh_share_of(const Executor& exec, const Pattern& A);

struct Layers {
  std::vector<std::int32_t> place_of_node;
  std::int64_t largest = 0;
};

/// A breadth-first order from one end of each part of a graph, as Cuthill and McKee's is. Each of
/// the `links` has one node in each half.
Layers order_in_layers(std::int32_t nodes, std::span<const std::uint64_t> links);

}  // namespace windrow::sparse

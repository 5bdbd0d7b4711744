#pragma once

// Which links are strong. A link's weight is the energy that it would take to pull the modes apart
// there. It does not depend on how A is scaled, and is judged against the others of its row.

#include <limits>

#include "csr/loops.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

/// The smoother solves for a node whose links add up to less than this share of its diagonal.
inline constexpr double dominated = 0.1;

template <class W>
struct Weights {
  CsrRows<W> A;
  const W* signed_mode;  ///< Or null, and then the next.
  const double* sizes;   ///< Of each node's modes.

  WINDROW_INLINE double of_node(std::int64_t node) const {
    return signed_mode != nullptr ? squared_modulus(signed_mode[node]) : sizes[node] * sizes[node];
  }

  WINDROW_INLINE double of_link(std::int64_t node, std::int64_t entry) const {
    const std::int32_t other = A.columns[entry];
    const double weight =
        signed_mode != nullptr
            ? -real_part(conjugate(signed_mode[node]) * signed_mode[other] * A.values[entry])
            : sizes[node] * sizes[other] * size_of(A.block(entry), A.block_size());
    return zero_unless(other != node, weight);
  }
};

template <class Executor, class W>
Weights<W> weights_of(const Executor& exec, Arena::Scope& scope, const CsrRows<W>& A,
                      const Modes<W>& modes, const Strength& rule) {
  if (rule.has_signs) return {A, modes.values.data(), nullptr};
  double* const sizes = scope.take<double>(A.rows);
  exec.for_each(A.rows,
                [=, count = A.height * modes.count, values = modes.values.data()] WINDROW_LAMBDA(
                    std::int64_t node) { sizes[node] = size_of(values + node * count, count); });
  return {A, nullptr, sizes};
}

template <class Executor, class W>
bool is_outgrown(const Executor& exec, const CsrRows<W>& A, const Modes<W>& modes,
                 const Strength& rule, const Aggregates& aggregates) {
  Arena::Scope scope = exec.temporaries();
  const Weights<W> weights = weights_of(exec, scope, A, modes, rule);
  return 0 < exec.sum(A.rows,
                      [=, of_node = aggregates.of_node.data()] WINDROW_LAMBDA(std::int64_t node) {
                        if (of_node[node] >= 0) return false;
                        double sum = 0;
                        for (std::int64_t entry = A.begin(node); entry < A.end(node); ++entry)
                          sum += larger(weights.of_link(node, entry), 0.0);
                        return sum > 5 * dominated * weights.of_node(node);
                      });
}

template <class Executor, class W>
Links find_links(const Executor& exec, const CsrRows<W>& A, const Modes<W>& modes,
                 const Strength& rule) {
  // A node that took from so many neighbours would make the coarse matrix dense.
  const std::int64_t hub_length = larger<std::int64_t>(64, 4 * A.mean_length());
  constexpr double never = std::numeric_limits<double>::infinity();

  Arena::Scope scope = exec.temporaries();
  const Weights<W> weights = weights_of(exec, scope, A, modes, rule);

  Links links{{exec.device(), A.entries, uninitialized}, {exec.device(), A.rows, uninitialized}};
  double* const limits = scope.take<double>(A.rows);
  exec.for_each(
      A.rows,
      [=, needs_coarse = links.needs_coarse.data()] WINDROW_LAMBDA(std::int64_t node) {
        double sum = 0;
        double strongest = 0;
        double most_repelling = 0;
        for (std::int64_t entry = A.begin(node), end = A.end(node); entry < end; ++entry) {
          const double weight = weights.of_link(node, entry);
          sum += zero_unless(weight > 0, weight);
          strongest = larger(strongest, weight);
          most_repelling = larger(most_repelling, -weight);
        }
        const double limit = most_repelling > rule.repelling * strongest
                                 ? larger(rule.share_if_repelled * strongest,
                                          0.6 * smaller(most_repelling, 1.1 * strongest))
                                 : rule.share * strongest;
        std::int64_t strong = 0;
        for (std::int64_t entry = A.begin(node); A.length(node) > hub_length && entry < A.end(node);
             ++entry)
          strong += weights.of_link(node, entry) >= limit ? 1 : 0;
        const bool is_needed = sum > dominated * weights.of_node(node);
        needs_coarse[node] = is_needed;
        limits[node] = is_needed && strong <= hub_length ? limit : never;
      },
      A.mean_length() * A.block_size());

  sparse::for_each_entry(
      exec, A,
      [=, out = links.of_entry.data()] WINDROW_LAMBDA(std::int64_t node, std::int64_t entry) {
        constexpr double steps_in_limit = 12;
        const double weight = weights.of_link(node, entry);
        const double ratio = weight / limits[node];
        // By masks, since a CPU could not predict these tests.
        const int strength = static_cast<int>(
            zero_unless(ratio >= 1, smaller(steps_in_limit * ratio, Links::mutual - 1.0)));
        const int is_mutual = int{strength > 0} & int{weight >= limits[A.columns[entry]]};
        out[entry] = static_cast<std::uint8_t>(strength + is_mutual * Links::mutual);
      },
      A.block_size());
  return links;
}

}  // namespace windrow::multigrid

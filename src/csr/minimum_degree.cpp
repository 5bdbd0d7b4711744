// Approximate minimum degree (Amestoy, Davis and Duff, 1996).
//
// Eliminating a node links all its neighbours. The graph does not store those links, but keeps the
// node as a *clique*, with a list of its members. Nodes with the same neighbours are merged into
// one of greater weight. A degree is an upper bound on the weight of a node's neighbours.

#include "csr/minimum_degree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace windrow::sparse {
namespace {

class EliminationGraph {
  using Index = std::int32_t;

 public:
  EliminationGraph(const PatternRows& A, std::span<const Index> rows, Pivots pivots)
      : with_degree_(A.rows + 1, none), left_(static_cast<Index>(A.rows)) {
    // Each column is then a clique of its rows, as in COLAMD (Davis and others, 2004).
    const Index first_column = pivots == Pivots::anywhere ? left_ : 0;
    nodes_.resize(first_column + A.rows);
    order_.nodes.resize(A.rows);
    link(A, rows, first_column);
    // These would be looked at in every step. They come last, as they would anyway.
    const double dense = std::max(16.0, 10 * std::sqrt(static_cast<double>(A.rows)));
    for (Index i = 0; i < A.rows; ++i) {
      nodes_[i].last_twin = i;
      if (nodes_[i].length <= dense) continue;
      nodes_[i].weight = 0;
      dense_.push_back(i);
      --left_;
    }
    if (first_column > 0) make_cliques_of_columns(first_column, dense);
    for (auto i = static_cast<Index>(A.rows - 1); i >= 0; --i) {
      if (nodes_[i].weight > 0) enlist(i, first_degree(nodes_[i]));
    }
  }

  EliminationOrder eliminate_all() && {
    while (left_ > 0) {
      while (with_degree_[least_degree_] == none) ++least_degree_;
      eliminate(with_degree_[least_degree_]);
    }
    count_fill(static_cast<double>(dense_.size()), 0);
    number_subtrees();
    return std::move(order_);
  }

 private:
  static constexpr Index none = -1;

  struct Node {
    /// Its list in `lists_`: its cliques and then its neighbours, or the members of a clique.
    std::int64_t first = 0;
    Index length = 0;
    Index cliques = 0;
    Index weight = 1;     ///< 0 once it is merged or eliminated.
    Index degree = 0;     ///< For a clique, the weight of its members.
    Index pivot = none;   ///< The last whose new clique has touched it.
    Index outside = 0;    ///< For a clique, the weight of its members that are not in that one.
    Index parent = none;  ///< The clique that has absorbed this one.
    Index before = none;  ///< These two link the nodes of one degree.
    Index after = none;
    Index next_twin = none;  ///< These two list the nodes that were merged into it.
    Index last_twin = none;
    std::int64_t mark = 0;
  };

  std::span<Index> list_of(const Node& node) {
    return {lists_.data() + node.first, static_cast<std::size_t>(node.length)};
  }

  void link(const PatternRows& A, std::span<const Index> rows, Index first_column) {
    const auto for_each_link = [&](const auto& visit) {
      for (Index i = 0; i < A.rows; ++i) {
        for (std::int64_t entry = A.begin(rows[i]), end = A.end(rows[i]); entry < end; ++entry) {
          if (first_column + A.columns[entry] != i) visit(i, first_column + A.columns[entry]);
        }
      }
    };
    std::vector<std::int64_t> ends(nodes_.size());
    for_each_link([&](Index i, Index j) { ++ends[i], ++ends[j]; });
    std::int64_t total = 0;
    for (std::int64_t& end : ends) total += std::exchange(end, total);
    lists_.resize(total);
    for_each_link([&](Index i, Index j) { lists_[ends[i]++] = j, lists_[ends[j]++] = i; });

    std::vector<Index> seen_by(nodes_.size(), none);
    std::int64_t kept = 0;
    for (std::int64_t i = 0, at = 0; i < std::ssize(nodes_); ++i) {
      nodes_[i].first = kept;
      for (; at < ends[i]; ++at) {
        lists_[kept] = lists_[at];
        kept += std::exchange(seen_by[lists_[at]], static_cast<Index>(i)) != i ? 1 : 0;
      }
      nodes_[i].length = static_cast<Index>(kept - nodes_[i].first);
    }
    lists_.resize(kept);
  }

  /// A dense column would link all rows, so it counts as absorbed.
  void make_cliques_of_columns(Index first_column, double dense) {
    for (Node& row : std::span(nodes_).first(first_column)) row.cliques = row.length;
    for (Node& column : std::span(nodes_).subspan(first_column)) {
      if (column.length > dense) column.parent = first_column;
      for (const Index row : list_of(column)) column.degree += nodes_[row].weight;
    }
  }

  Index first_degree(const Node& node) {
    if (node.cliques == 0) return node.length;
    std::int64_t degree = 0;
    for (const Index c : list_of(node))
      degree += nodes_[c].parent == none ? nodes_[c].degree - 1 : 0;
    return static_cast<Index>(std::min<std::int64_t>(degree, left_ - 1));
  }

  void enlist(Index i, Index degree) {
    Node& node = nodes_[i];
    node.degree = degree;
    node.before = none;
    node.after = std::exchange(with_degree_[degree], i);
    if (node.after != none) nodes_[node.after].before = i;
    least_degree_ = std::min(least_degree_, degree);
  }

  void unlist(const Node& node) {
    (node.before != none ? nodes_[node.before].after : with_degree_[node.degree]) = node.after;
    if (node.after != none) nodes_[node.after].before = node.before;
  }

  void merge(Index i, Index into) {
    nodes_[into].weight += std::exchange(nodes_[i].weight, 0);
    nodes_[std::exchange(nodes_[into].last_twin, nodes_[i].last_twin)].next_twin = i;
  }

  void eliminate(Index p) {
    Node& pivot = nodes_[p];
    gather_clique(p);
    for (const Index i : list_of(pivot)) measure_cliques_of(nodes_[i], p);
    hashes_.clear();
    for (const Index i : list_of(pivot)) update_list(i, p);
    merge_twins();

    const auto members = list_of(pivot);
    const auto is_merged = [&](Index i) { return nodes_[i].weight == 0; };
    pivot.length = static_cast<Index>(std::remove_if(members.begin(), members.end(), is_merged) -
                                      members.begin());
    pivot.degree = 0;
    for (const Index i : list_of(pivot)) pivot.degree += nodes_[i].weight;
    const Index weight = std::exchange(pivot.weight, 0);
    left_ -= weight;
    for (const Index i : list_of(pivot)) {
      const std::int64_t bound = std::int64_t{nodes_[i].degree} + pivot.degree;
      enlist(i, static_cast<Index>(std::min<std::int64_t>(bound, left_)) - nodes_[i].weight);
    }
    pivots_.emplace_back(p, weight);
    count_fill(weight, static_cast<double>(pivot.degree + dense_.size()));
  }

  /// Makes the pivot a clique of its neighbours, which absorbs the cliques that it was in.
  void gather_clique(Index p) {
    Node& pivot = nodes_[p];
    unlist(pivot);
    pivot.pivot = p;
    const auto first = std::ssize(lists_);
    const auto admit = [&](std::int64_t from, std::int64_t to) {
      for (; from < to; ++from) {
        const Index i = lists_[from];
        if (nodes_[i].weight == 0 || std::exchange(nodes_[i].pivot, p) == p) continue;
        unlist(nodes_[i]);
        lists_.push_back(i);
      }
    };
    for (Index k = 0; k < pivot.cliques; ++k) {
      Node& clique = nodes_[lists_[pivot.first + k]];
      if (clique.parent != none) continue;
      clique.parent = p;
      admit(clique.first, clique.first + clique.length);
    }
    admit(pivot.first + pivot.cliques, pivot.first + pivot.length);
    pivot.first = first;
    pivot.length = static_cast<Index>(std::ssize(lists_) - first);
  }

  void measure_cliques_of(const Node& member, Index p) {
    for (const Index c : list_of(member).first(member.cliques)) {
      Node& clique = nodes_[c];
      clique.outside =
          (std::exchange(clique.pivot, p) == p ? clique.outside : clique.degree) - member.weight;
    }
  }

  /// Takes out of a member's list what the new clique stands for. Its degree then leaves that out.
  void update_list(Index i, Index p) {
    Node& member = nodes_[i];
    const std::span<Index> list = list_of(member);
    Index kept = 0;
    std::int64_t degree = 0;
    std::uint32_t hash = 0;
    const auto keep = [&](Index other, Index weight) {
      list[kept++] = other;
      degree += weight;
      hash += other;
    };
    for (const Index c : list.first(member.cliques)) {
      Node& clique = nodes_[c];
      if (clique.parent == none && clique.outside == 0) clique.parent = p;
      if (clique.parent == none) keep(c, clique.outside);
    }
    const Index cliques = kept;
    for (const Index j : list.subspan(member.cliques)) {
      if (nodes_[j].weight > 0 && nodes_[j].pivot != p) keep(j, nodes_[j].weight);
    }
    if (kept == 0) return merge(i, p);  // Eliminating it now fills nothing.

    // There is room, since the list held the pivot or one of its cliques.
    list[kept] = list[cliques];
    list[cliques] = p;
    member.cliques = cliques + 1;
    member.length = kept + 1;
    member.degree = static_cast<Index>(std::min<std::int64_t>(member.degree, degree));
    hashes_.push_back(std::uint64_t{hash} << 32 | static_cast<std::uint32_t>(i));
  }

  void merge_twins() {
    std::ranges::sort(hashes_);
    for (auto one = hashes_.begin(); one != hashes_.end(); ++one) {
      const Node& node = nodes_[static_cast<Index>(*one)];
      const auto has_hash = [&](auto other) {
        return other != hashes_.end() && *other >> 32 == *one >> 32;
      };
      if (node.weight == 0 || !has_hash(one + 1)) continue;
      ++mark_;
      for (const Index j : list_of(node)) nodes_[j].mark = mark_;
      for (auto other = one + 1; has_hash(other); ++other) {
        const Node& twin = nodes_[static_cast<Index>(*other)];
        if (twin.weight > 0 && twin.length == node.length &&
            std::ranges::all_of(list_of(twin), [&](Index j) { return nodes_[j].mark == mark_; }))
          merge(static_cast<Index>(*other), static_cast<Index>(*one));
      }
    }
  }

  /// For so many pivots in a row, whose clique has so many other members.
  void count_fill(double pivots, double others) {
    const auto squares_below = [](double end) { return end * (end - 1) * (2 * end - 1) / 6; };
    order_.entries += pivots * (pivots + 2 * others);
    order_.multiplications += squares_below(others + pivots) - squares_below(others);
  }

  /// Any order in which a clique comes before its parent has the same fill. With each subtree in
  /// one stretch, rows that follow each other need much the same earlier ones.
  void number_subtrees() {
    std::vector<Index> sizes(nodes_.size());
    for (const auto& [p, weight] : pivots_) {
      sizes[p] += weight;
      if (nodes_[p].parent != none) sizes[nodes_[p].parent] += sizes[p];
    }
    auto end_of_roots = static_cast<Index>(order_.nodes.size() - dense_.size());
    std::ranges::copy(dense_, order_.nodes.begin() + end_of_roots);
    std::vector<Index> ends(nodes_.size());
    for (; !pivots_.empty(); pivots_.pop_back()) {
      const auto [p, weight] = pivots_.back();
      Index& end = nodes_[p].parent != none ? ends[nodes_[p].parent] : end_of_roots;
      ends[p] = end - weight;
      end -= sizes[p];
      for (Index i = p, place = ends[p]; i != none; i = nodes_[i].next_twin)
        order_.nodes[place++] = i;
    }
  }

  std::vector<Node> nodes_;
  std::vector<Index> lists_;
  std::vector<Index> with_degree_;  ///< The first node of each.
  Index least_degree_ = 0;
  Index left_;  ///< The weight that is still to be eliminated.
  std::vector<Index> dense_;
  std::vector<std::pair<Index, Index>> pivots_;  ///< With their weights.
  std::vector<std::uint64_t> hashes_;            ///< Of each member's list, and then the member.
  std::int64_t mark_ = 0;
  EliminationOrder order_;
};

}  // namespace

EliminationOrder minimum_degree_order(const PatternRows& A, std::span<const std::int32_t> rows,
                                      Pivots pivots) {
  return EliminationGraph(A, rows, pivots).eliminate_all();
}

}  // namespace windrow::sparse

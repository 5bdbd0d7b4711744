#include "krylov/batched/elimination.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <vector>

#include "csr/matching.hpp"
#include "csr/minimum_degree.hpp"
#include "device/device_state.hpp"

namespace windrow::batch {
namespace {

/// Takes statements in an order in which they could run, and puts each in the first level that it
/// can be in.
class Scheduler {
 public:
  Scheduler(const Device& device, std::size_t targets, bool changes_factors)
      : device_(device),
        most_terms_(state_of(device).is_gpu() ? most_terms_on_gpu : INT32_MAX),
        changes_factors_(changes_factors),
        ready_(targets) {}

  void add(std::int32_t target, std::span<const Term> terms, std::int32_t end) {
    while (!terms.empty() || end != Statement::keeps) {
      const auto part = terms.first(std::min<std::size_t>(terms.size(), most_terms_));
      terms = terms.subspan(part.size());
      const std::int32_t own_end =
          terms.empty() ? std::exchange(end, Statement::keeps) : Statement::keeps;
      std::int32_t level = std::max(ready_[target], own_end >= 0 ? factor_ready(own_end) : 0);
      for (const Term& term : part)
        level = std::max({level, factor_ready(term.left), ready_[term.right]});
      ready_[target] = level + 1;
      if (level == std::ssize(levels_)) levels_.emplace_back();
      levels_[level].push_back({target, static_cast<std::int32_t>(terms_.size()),
                                static_cast<std::int32_t>(part.size()), own_end});
      terms_.insert(terms_.end(), part.begin(), part.end());
    }
  }

  /// What follows may overwrite what has been read.
  void start_phase() {
    std::fill(ready_.begin(), ready_.end(), static_cast<std::int32_t>(levels_.size()));
  }

  Program finish() {
    std::vector<std::int32_t> firsts{0};
    std::vector<Statement> statements;
    std::vector<Term> terms;
    for (std::vector<Statement>& level : levels_) {
      // Neighbours of one length keep a GPU's lanes in step, and a CPU's branches predictable.
      std::stable_sort(level.begin(), level.end(),
                       [](auto a, auto b) { return a.terms > b.terms; });
      for (Statement statement : level) {
        const auto own = terms_.begin() + std::exchange(statement.first_term,
                                                        static_cast<std::int32_t>(terms.size()));
        terms.insert(terms.end(), own, own + statement.terms);
        statements.push_back(statement);
      }
      firsts.push_back(static_cast<std::int32_t>(statements.size()));
    }
    return {{device_, firsts}, {device_, statements}, {device_, terms}};
  }

 private:
  std::int32_t factor_ready(std::int32_t entry) const {
    return changes_factors_ ? ready_[entry] : 0;
  }

  const Device& device_;
  int most_terms_;
  bool changes_factors_;
  std::vector<std::int32_t> ready_;  ///< The first level that may read each target.
  std::vector<std::vector<Statement>> levels_;
  std::vector<Term> terms_;
};

/// The pattern of both factors, with rows and columns in the order of the pivots.
struct Filled {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> columns;
  std::vector<std::int32_t> diagonals;
  std::vector<std::int32_t> sources;
};

std::optional<Filled> fill_in(const sparse::PatternRows& A,
                              std::span<const std::int32_t> pivot_rows,
                              std::span<const std::int32_t> order, std::int64_t most_terms) {
  std::vector<std::int32_t> step_of(A.rows);
  for (std::int32_t step = 0; step < A.rows; ++step) step_of[order[step]] = step;
  Filled filled;
  std::vector<std::int32_t> last_row_with(A.rows, -1);
  for (std::int32_t i = 0; i < A.rows; ++i) {
    std::set<std::int32_t> steps;
    const auto include = [&](std::int32_t j) {
      if (std::exchange(last_row_with[j], i) != i) steps.insert(j);
    };
    const std::int32_t row = pivot_rows[order[i]];
    include(i);
    for (std::int64_t e = A.begin(row); e < A.end(row); ++e) include(step_of[A.columns[e]]);
    for (auto k = steps.begin(); *k < i; ++k) {
      for (int e = filled.diagonals[*k] + 1; e < filled.offsets[*k + 1]; ++e)
        include(filled.columns[e]);
      most_terms -= filled.offsets[*k + 1] - filled.diagonals[*k] - 1;
    }
    if (most_terms < 0) return {};
    for (const std::int32_t j : steps) {
      if (j == i) filled.diagonals.push_back(static_cast<std::int32_t>(filled.columns.size()));
      filled.columns.push_back(j);
      filled.sources.push_back(static_cast<std::int32_t>(A.find(row, order[j])));
    }
    filled.offsets.push_back(static_cast<std::int32_t>(filled.columns.size()));
  }
  return filled;
}

/// Each entry takes its terms by ascending pivot.
Program plan_factoring(const Device& device, const Filled& F) {
  Scheduler scheduler(device, F.columns.size(), true);
  std::vector<std::vector<Term>> of_column(F.diagonals.size());
  for (std::int32_t i = 0; i < std::ssize(F.diagonals); ++i) {
    for (std::int32_t e = F.offsets[i]; e < F.offsets[i + 1]; ++e) {
      const std::int32_t j = F.columns[e];
      scheduler.add(e, of_column[j],
                    j < i    ? F.diagonals[j]
                    : j == i ? Statement::inverts
                             : Statement::keeps);
      of_column[j].clear();
      if (j >= i) continue;
      for (std::int32_t u = F.diagonals[j] + 1; u < F.offsets[j + 1]; ++u)
        of_column[F.columns[u]].push_back({e, u});
    }
  }
  return scheduler.finish();
}

/// Each row takes its terms from the outside towards the diagonal, which is as they become known.
Program plan_substitution(const Device& device, const Filled& F,
                          std::span<const std::int32_t> order) {
  Scheduler scheduler(device, order.size(), false);
  std::vector<Term> terms;
  const auto add_row = [&](std::int32_t i, std::int32_t outermost, int inwards, std::int32_t end) {
    terms.clear();
    for (std::int32_t e = outermost; e != F.diagonals[i]; e += inwards)
      terms.push_back({e, order[F.columns[e]]});
    scheduler.add(order[i], terms, end);
  };
  const auto rows = static_cast<std::int32_t>(order.size());
  for (std::int32_t i = 0; i < rows; ++i) add_row(i, F.offsets[i], 1, Statement::keeps);
  scheduler.start_phase();
  for (std::int32_t i = rows - 1; i >= 0; --i) add_row(i, F.offsets[i + 1] - 1, -1, F.diagonals[i]);
  return scheduler.finish();
}

}  // namespace

std::optional<Elimination> plan_elimination(const Device& device, const sparse::PatternRows& A,
                                            std::int64_t most_terms) {
  // Pivots stay on the diagonal as far as the pattern has one.
  std::vector<std::int32_t> costs(A.entries, 1);
  for (std::int64_t row = 0; row < A.rows; ++row) {
    if (const std::int64_t entry = A.find(row, row); entry >= 0) costs[entry] = 0;
  }
  const std::vector<std::int32_t> pivot_rows = sparse::cheapest_matching(A, costs).row_of_column;
  const std::vector<std::int32_t> order =
      sparse::minimum_degree_order(A, pivot_rows, sparse::Pivots::on_diagonal).nodes;
  const std::optional<Filled> filled = fill_in(A, pivot_rows, order, most_terms);
  if (!filled) return {};
  return Elimination{{device, filled->sources},
                     {device, pivot_rows},
                     plan_factoring(device, *filled),
                     plan_substitution(device, *filled, order)};
}

}  // namespace windrow::batch

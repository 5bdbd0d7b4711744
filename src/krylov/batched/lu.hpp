#pragma once

#include "krylov/batched/round.hpp"

namespace windrow::batch::WINDROW_CREWS {

/// A bad pivot needs no test here: it shows in the true residual.
template <class N>
class Lu {
  using Vector = typename Group<N>::Vector;

 public:
  using Settings = Factoring<N>;
  /// Refinement that does not leave less than this share of the residual has stagnated.
  static constexpr double enough_progress = 0.5;
  static constexpr bool works_in_units = false;

  static std::int64_t room(int /*rows*/, const Settings& settings) {
    return settings.is_ready ? 0 : settings.elimination.entries;
  }

  WINDROW_HERE Lu(Group<N>& group, const Settings& settings, Vector /*row_weights*/)
      : group_(group),
        plan_(settings.elimination),
        factors_(settings.is_ready ? group.stored(settings.kept, plan_.entries)
                                   : group.take(plan_.entries)) {
    if (settings.is_ready) return;
    group.share(0, plan_.entries, [&](int e) {
      const int source = plan_.sources[e];
      if (source < 0) return group.crew.in_lanes([&](int lane) { factors_(e, lane) = N{}; });
      group.crew.in_lanes([&](int lane) { factors_(e, lane) = group.values(source, lane); });
    });
    run(plan_.factor, factors_);
    if (settings.kept == nullptr) return;
    const Vector kept = group.stored(settings.kept, plan_.entries);
    group.for_each(plan_.entries, [&](int e, int lane) { kept(e, lane) = factors_(e, lane); });
  }

  WINDROW_HERE void correct(Round<N>& round) const {
    group_.set(round.d, [&](int i, int lane) { return round.r(plan_.pivot_rows[i], lane); });
    run(plan_.substitute, round.d);
    for (int lane = 0; lane < Group<N>::lanes; ++lane) round.ends_with(lane, 0);
  }

 private:
  WINDROW_HERE void run(const ProgramView& program, Vector v) const {
    WINDROW_NO_UNROLL
    for (int level = 0; level < program.levels; ++level) {
      group_.share(program.firsts[level], program.firsts[level + 1],
                   [&](int i) { carry_out(program.statements[i], program.terms, v); });
    }
  }

  WINDROW_HERE void carry_out(const Statement statement, const Term* all_terms, Vector v) const {
    const Term* const terms = all_terms + statement.first_term;
    auto sums = group_.each([&](int lane) { return v(statement.target, lane); });
    if constexpr (Group<N>::lanes == 1) {
      // All loads are under way before the first is needed.
      N left[most_terms_on_gpu];
      N right[most_terms_on_gpu];
      WINDROW_UNROLL
      for (int i = 0; i < most_terms_on_gpu; ++i) {
        const Term term = i < statement.terms ? terms[i] : Term{};
        left[i] = i < statement.terms ? factors_(term.left, 0) : N{};
        right[i] = i < statement.terms ? v(term.right, 0) : N{};
      }
      WINDROW_UNROLL
      for (int i = 0; i < most_terms_on_gpu; ++i)
        sums[0] = i < statement.terms ? fused(-left[i], right[i], sums[0]) : sums[0];
    } else {
      for (int i = 0; i < statement.terms; ++i) {
        group_.crew.in_lanes([&](int lane) {
          sums[lane] = fused(-factors_(terms[i].left, lane), v(terms[i].right, lane), sums[lane]);
        });
      }
    }
    const auto store = [&](const auto& result) {
      group_.crew.in_lanes([&](int lane) { v(statement.target, lane) = result(lane); });
    };
    if (statement.end == Statement::keeps) return store([&](int lane) { return sums[lane]; });
    if (statement.end == Statement::inverts)
      return store([&](int lane) { return over(from_real<N>(1), sums[lane]); });
    store([&](int lane) { return times(sums[lane], factors_(statement.end, lane)); });
  }

  const Group<N>& group_;
  const EliminationView& plan_;
  Vector factors_;
};

}  // namespace windrow::batch::WINDROW_CREWS

#pragma once

// The rungs for one matrix: which of them are worth a try, and their preconditioners.

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "krylov/automatic/rungs.hpp"
#include "krylov/automatic/saddle_point.hpp"
#include "precond/ilu/ilu.hpp"

namespace windrow::krylov {

template <class T>
class Ladder {
  using Map = detail::LinearMap<T>;
  using Kind = Rung::Kind;

 public:
  /// It refers to all three.
  Ladder(const Device& device, const Operator<T>& A, const AutoOptions& options)
      : device_(device),
        A_(A),
        options_(options),
        findings_(examine()),
        rungs_(rungs_for(findings_, options)) {}

  const Findings& findings() const { return findings_; }
  std::size_t size() const { return rungs_.size(); }
  const Rung& operator[](std::size_t index) const { return rungs_[index]; }

  /// The first from this one on that is worth a try, or `size()`. It passes over incomplete factors
  /// that would save little, and over complete ones that do not fit.
  std::size_t next_from(std::size_t index) {
    for (; index < size(); ++index) {
      const Rung& rung = rungs_[index];
      if (rung.is_complete()) return complete_factors_fit() ? index : size();
      if (!needs_order(rung) || !complete_factors_fit() || work_of_complete() > 3 * rung.work)
        break;
    }
    return index;
  }

  /// Whether `holds` for the work of the next rung that is worth a try, if there is one. What holds
  /// for some work must hold for less. Each attempt has its own `has_paid_for_order`, so that its
  /// answers do not depend on those that run beside it.
  template <class Holds>
  std::optional<bool> ask_about_next(std::size_t index, const Holds& holds,
                                     bool& has_paid_for_order) {
    if (index + 1 == size()) return {};
    // Finding an order for the factors is a large part of their work, so that too must be worth it.
    if (needs_order(rungs_[index + 1]) && !has_paid_for_order && !holds(rungs_.back().work))
      return false;
    const std::size_t next = next_from(index + 1);
    has_paid_for_order = has_order();
    if (next == size()) return {};
    return holds(rungs_[next].is_complete() ? work_of_complete() : rungs_[next].work);
  }

  bool has_order() const { return arrangement_.has_value(); }

  /// The rung's, without any that are known not to suit A or M.
  std::vector<Method> methods_for(std::size_t index, bool is_definite) const {
    std::vector<Method> methods = rungs_[index].methods;
    if (options_.method) return methods;
    if (!is_definite || is_indefinite_) std::erase(methods, Method::cg);
    if (!is_definite) std::erase(methods, Method::minres);
    return methods;
  }

  bool allows_cholesky() const {
    return options_.preconditioner_options.allow_cholesky && !is_indefinite_ &&
           findings_.may_be_definite();
  }
  void note_indefinite() { is_indefinite_ = !options_.method; }

  Preconditioner<T> make(std::size_t index) {
    const Rung& rung = rungs_[index];
    PreconditionerOptions options = options_.preconditioner_options;
    if (findings_.block_size > 1) options.block_size = findings_.block_size;
    if (rung.kind == Kind::saddle_point) return make_for_saddle_point();
    if (rung.kind == Kind::level_zero) options.drop_tolerance = options.max_fill = {};
    if (rung.kind != Kind::threshold)
      return Preconditioner<T>::named(device_, rung.preconditioner, A_, options);

    options.drop_tolerance = rung.drop_tolerance;
    options.allow_cholesky = allows_cholesky();
    const Preconditioner<T> M(Map::as_operator(
        factor::make_arranged(device_, A_, options, *findings_.traits, arrangement())));
    // It has met the limit of fill, and so would any that are stronger.
    if (M.factors()->drop_tolerance > rung.drop_tolerance) rungs_.resize(index + 1);
    return M;
  }

 private:
  Findings examine() const {
    const Map& map = Map::of(A_);
    Findings found{A_.size(), map.cost().value_or(0)};
    if (!map.has_entries() || found.rows == 0) return found;
    const auto entries = map.copy_entries(device_, "solve");
    found.entries = entries.pattern.entries();
    const std::int64_t given = options_.preconditioner_options.block_size;
    found.block_size = precond::checked_block_size(
        "solve", 0, given != 0 ? given : map.block_height(), found.rows);
    dispatch(device_, [&](const auto& exec) {
      found.traits =
          sparse::traits_of(exec, entries.values.view(), std::numeric_limits<RealOf<T>>::epsilon());
      if (found.is_large() && found.traits->dominant == found.rows)
        found.uniform_layers = sparse::count_uniform_layers(exec, entries.values.view());
      if (found.block_size == 0)
        found.block_size = given != 0 || map.block_height() > 1
                               ? 1
                               : sparse::find_block_size(exec, entries.pattern);
    });
    return found;
  }

  /// To be weighed against complete factors. That is too dear for a large matrix with a diagonal.
  bool needs_order(const Rung& rung) const {
    return rung.kind == Kind::threshold ||
           (rung.kind == Kind::level_zero &&
            (!findings_.is_large() || findings_.traits->without_diagonal > 0));
  }

  const factor::Arrangement& arrangement() {
    if (!arrangement_) arrangement_ = factor::arrange_for(device_, A_, allows_cholesky());
    return *arrangement_;
  }

  bool complete_factors_fit() {
    return rungs_.back().is_complete() &&
           arrangement().entries <= factor::most_entries(options_.preconditioner_options,
                                                         findings_.rows, findings_.entries);
  }

  double work_of_complete() {
    const double multiplications = arrangement().multiplications * (is_complex<T> ? 2 : 1);
    return rungs_.back().work + work_to_factor(findings_, multiplications, arrangement().entries);
  }

  Preconditioner<T> make_for_saddle_point() const {
    const int sign = findings_.traits->negative > findings_.traits->positive ? -1 : 1;
    const auto P = dispatch(device_, [&]<class Executor>(const Executor& exec) {
      return definite_counterpart<Executor, Number<T>>(
          exec, Map::of(A_).copy_entries(device_, "solve").values.view(), sign);
    });
    const In<T> values(reinterpret_cast<T*>(P.values.view().values), P.values.size(),
                       device_.memory());
    return Preconditioner<T>::amg(
        device_,
        CsrView<T>{findings_.rows, findings_.rows, P.pattern.offsets, P.pattern.columns, values},
        {.near_null_space = options_.preconditioner_options.near_null_space});
  }

  const Device& device_;
  const Operator<T>& A_;
  const AutoOptions& options_;
  Findings findings_;
  std::vector<Rung> rungs_;
  std::optional<factor::Arrangement> arrangement_;
  bool is_indefinite_ = false;
};

}  // namespace windrow::krylov

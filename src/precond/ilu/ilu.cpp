// The two kinds of incomplete factors, as preconditioners.

#include "precond/ilu/ilu.hpp"

#include <algorithm>
#include <vector>

#include "precond/ilu/incomplete.hpp"
#include "precond/ilu/shuttled.hpp"

namespace windrow::factor {
namespace {

template <class T>
class LevelZero final : public Incomplete<T> {
  using W = InDouble<T>;

 public:
  LevelZero(const Device& device, const Operator<T>& A, const PreconditionerOptions& options)
      : Incomplete<T>(device, A, options) {
    const int block_size = std::max(
        1, precond::checked_block_size("ilu", options.block_size,
                                       detail::LinearMap<T>::of(A).block_height(), this->rows_));
    this->found_.block_size = block_size;
    this->compute_from(A, "ilu", [&](const auto& exec, sparse::SortedCsr<W>& entries) {
      const sparse::Traits traits = sparse::traits_of(exec, entries.values.view(), this->precision);
      outline_ = {exec, entries.pattern, block_size};
      lay_out(exec, traits.has_symmetric_pattern);
      factor(exec, A, entries, traits);
    });
  }

  void refresh(const Operator<T>& A) override {
    this->compute_from(A, "refresh", [&](const auto& exec, sparse::SortedCsr<W>& entries) {
      outline_.require_same(exec, entries.pattern);
      factor(exec, A, entries, sparse::traits_of(exec, entries.values.view(), this->precision));
    });
  }

 private:
  template <class Executor>
  void lay_out(const Executor& exec, bool has_symmetric_pattern) {
    const Half lower = outline_.half(false);
    Levels levels = find_levels(exec, lower);
    if (lower.block_size > 1) nodes_ = make_schedule(exec, lower, levels, true);
    const auto positions = this->lay_out_first(exec, lower, levels, nullptr, Diagonal::stored);
    if (has_symmetric_pattern) {
      reverse_levels(exec, levels);
    } else {
      levels = find_levels(exec, outline_.half(true));
    }
    this->lay_out_second(exec, outline_.half(true), levels, positions, nullptr);
    this->found_.bytes = outline_.bytes() + bytes_of(nodes_.order) + bytes_of(nodes_.firsts);
  }

  template <class Executor>
  void factor(const Executor& exec, const Operator<T>& A, sparse::SortedCsr<W>& entries,
              const sparse::Traits& traits) {
    const Half lower = outline_.half(false);
    const auto first_shift = [&] { return this->usual_shift; };
    this->try_shifts(exec, traits, first_shift, [&](int sign, double shift) {
      if (entries.values.size() == 0)
        entries = detail::LinearMap<T>::of(A).copy_entries(this->device_, "ilu");
      const CsrValues<W> work = outline_.take(exec, std::exchange(entries.values, {}));
      Arena::Scope scope = exec.temporaries();
      W* const factors = scope.take<W>(work.size());
      const PivotRule rule{sign, sign != 0 && !traits.has_symmetric_pattern, shift, this->precision,
                           traits.largest.data()};
      this->found_.mended_pivots =
          factor_level_zero(exec, lower, lower.block_size > 1 ? nodes_ : this->first_.schedule,
                            rule, work.view().values, factors);
      if (sign != 0 && this->found_.mended_pivots > 0) return false;
      store_values(exec, lower, factors, this->first_);
      store_values(exec, outline_.half(true), factors, this->second_);
      return true;
    });
  }

  Outline outline_;
  Schedule nodes_;  ///< If they are not single rows.
};

template <class T>
class ByThreshold final : public Incomplete<T> {
  using W = InDouble<T>;
  using Outcome = typename HostFactors<W>::Outcome;

 public:
  ByThreshold(const Device& device, const Operator<T>& A, const PreconditionerOptions& options,
              const sparse::Traits* traits, Arrangement arrangement)
      : Incomplete<T>(device, A, options),
        drop_tolerance_(options.drop_tolerance.value_or(0)),
        max_fill_(options.max_fill) {
    const auto require_at_least = [](const char* name, double value, int least) {
      if (value >= least) return;
      fail(ErrorCode::invalid_argument, "ilu: ", name, " is ", value, ", but must be at least ",
           least);
    };
    require_at_least("drop_tolerance", drop_tolerance_, 0);
    require_at_least("max_fill", max_fill_.value_or(1), 1);
    this->found_.drop_tolerance = drop_tolerance_;
    compute(A, "ilu", traits, arrangement);
  }

  std::int64_t revision() const override { return revision_; }
  void refresh(const Operator<T>& A) override {
    Arrangement none;
    compute(A, "refresh", nullptr, none);
  }

 private:
  void compute(const Operator<T>& A, const char* operation, const sparse::Traits* known,
               Arrangement& arrangement) {
    this->compute_from(A, operation, [&](const auto& exec, const sparse::SortedCsr<W>& entries) {
      const sparse::Traits traits =
          known != nullptr ? sparse::Traits{}
                           : sparse::traits_of(exec, entries.values.view(), this->precision);
      on_host(this->device_, entries.values.view(), [&](const CsrRows<const W>& own) {
        factor(exec, own, known != nullptr ? *known : traits, arrangement);
      });
    });
  }

  template <class Executor>
  void factor(const Executor& exec, const CsrRows<const W>& A, const sparse::Traits& traits,
              Arrangement& arrangement) {
    constexpr double least_tolerance = 1e-6;
    const double most = most_entries({.max_fill = max_fill_}, A.rows, A.entries);
    const cpu::Isa isa =
        cpu::isa_of(state_of(this->device_).is_gpu() ? Device::cpu(1) : this->device_);
    ++revision_;
    double tolerance = drop_tolerance_;
    const auto first_shift = [&] { return std::min(tolerance, this->usual_shift); };
    this->try_shifts(exec, traits, first_shift, [&](int sign, double shift) {
      if (arrangement.rows.empty() || arrangement.keeps_symmetry != (sign != 0))
        arrangement = arrange(A, sign != 0);
      if (tolerance == 0 && arrangement.entries > 2 * most) tolerance = least_tolerance;
      while (true) {
        // Only swaps of columns take factors beyond what their order has promised.
        const double spoilt = arrangement.pivots == sparse::Pivots::on_diagonal && sign == 0
                                  ? 2 * arrangement.entries
                                  : HUGE_VAL;
        const auto limit = static_cast<std::int64_t>(std::min(most, spoilt));
        const HostFactors<W> found = factor_by_threshold(
            isa, A, arrangement, {sign, shift, this->precision, tolerance, limit});
        if (found.outcome == Outcome::not_definite) return false;
        if (found.outcome == Outcome::done) {
          this->found_.drop_tolerance = tolerance;
          this->found_.mended_pivots = found.mended_pivots;
          lay_out(exec, found, arrangement.rows);
          return true;
        }
        if (spoilt < most) {
          arrangement = arrange(A, false, sparse::Pivots::anywhere);
        } else {
          tolerance = std::max(10 * tolerance, least_tolerance);
        }
      }
    });
  }

  template <class Executor>
  void lay_out(const Executor& exec, const HostFactors<W>& found,
               const std::vector<std::int32_t>& rows) {
    const Device& device = this->device_;
    const Shuttled offsets(device, found.offsets);
    const Shuttled columns(device, found.columns);
    const Shuttled diagonals(device, found.diagonals);
    const Shuttled values(device, found.values);
    const PatternRows pattern{this->rows_, std::ssize(found.columns), offsets.data(),
                              columns.data()};
    const Half lower{pattern, diagonals.data(), 1, false};
    const Half upper{pattern, diagonals.data(), 1, true};
    const auto positions = this->lay_out_first(exec, lower, find_levels(exec, lower),
                                               Shuttled(device, rows).data(), Diagonal::stored);
    this->lay_out_second(exec, upper, find_levels(exec, upper), positions,
                         Shuttled(device, found.pivot_columns).data());
    store_values(exec, lower, values.data(), this->first_);
    store_values(exec, upper, values.data(), this->second_);
  }

  double drop_tolerance_;
  std::optional<double> max_fill_;
  std::int64_t revision_ = 0;
};

}  // namespace

double most_entries(const PreconditionerOptions& options, std::int64_t rows, std::int64_t entries) {
  const auto given = static_cast<double>(entries);
  const double asked = options.max_fill ? *options.max_fill * given
                                        : PreconditionerOptions::usual_most_entries(given);
  // Even the diagonal alone may have more entries than A.
  return std::min(std::max(static_cast<double>(rows), asked), 1e18);
}

template <class T>
Arrangement arrange_for(const Device& device, const Operator<T>& A, bool keeps_symmetry) {
  const auto entries = detail::LinearMap<T>::of(A).copy_entries(device, "solve");
  return on_host(device, entries.values.view(),
                 [&](const auto& own) { return arrange(own, keeps_symmetry); });
}

template <class T>
detail::MapHandle<T> make_arranged(const Device& device, const Operator<T>& A,
                                   const PreconditionerOptions& options,
                                   const sparse::Traits& traits, Arrangement arrangement) {
  return std::make_shared<ByThreshold<T>>(device, A, options, &traits, std::move(arrangement));
}

WINDROW_COMPILE_FUNCTION(arrange_for)
WINDROW_COMPILE_FUNCTION(make_arranged)

}  // namespace windrow::factor

namespace windrow::precond {

template <class T>
MapHandle<T> make_ilu(const Device& device, const Operator<T>& A,
                      const PreconditionerOptions& options) {
  if (options.drop_tolerance || options.max_fill)
    return std::make_shared<factor::ByThreshold<T>>(device, A, options, nullptr,
                                                    factor::Arrangement{});
  return std::make_shared<factor::LevelZero<T>>(device, A, options);
}

WINDROW_COMPILE_FUNCTION(make_ilu)

}  // namespace windrow::precond

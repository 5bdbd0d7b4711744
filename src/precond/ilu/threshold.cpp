// Gaussian elimination by rows, which drops small entries and swaps columns, as in Saad's ILUTP
// (1994). For Cholesky's factors it computes only U, and takes L from the columns of that.

#include "precond/ilu/threshold.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "cpu/compiled_for.hpp"
#include "precond/ilu/index_queue.hpp"
#include "precond/ilu/panel.hpp"

namespace windrow::factor {
namespace {

template <class W>
W times_power_of_two(W value, int exponent) {
  return power_of_two(std::clamp(exponent, -1022, 1023)) * value;
}

/// Rows and columns count as in the arrangement. A column's *place* is the row whose pivot it
/// holds, or is meant to.
template <class W>
class Elimination {
  using Index = std::int32_t;
  using Outcome = typename HostFactors<W>::Outcome;

 public:
  Elimination(cpu::Isa isa, const sparse::CsrRows<const W>& A, const Arrangement& arrangement,
              const ThresholdRule& rule)
      : isa_(isa),
        A_(A),
        arrangement_(arrangement),
        rule_(rule),
        new_column_(A.rows),
        column_at_(A.rows),
        is_present_(A.rows),
        queue_(A.rows) {
    for (Index i = 0; i < A.rows; ++i) new_column_[arrangement.columns[i]] = column_at_[i] = i;
    place_of_ = column_at_;
    pivots_.reserve(A.rows);
    if (is_cholesky()) {
      cursors_.resize(A.rows);
      first_waiting_.resize(A.rows, none);
      next_waiting_.resize(A.rows);
    }
    const double expected =
        std::min({arrangement.entries * 1.1, static_cast<double>(rule.most_entries),
                  rule.drop_tolerance > 0 ? 8.0 * static_cast<double>(A.entries) : HUGE_VAL});
    out_.columns.reserve(static_cast<std::size_t>(expected));
    out_.values.reserve(static_cast<std::size_t>(expected));
  }

  HostFactors<W> run() && {
    for (Index first = 0; first < A_.rows && out_.outcome == Outcome::done; first = done()) {
      // Long rows have most of their columns in common with the next ones.
      const bool is_long = first > 0 && out_.offsets[first] - out_.offsets[first - 1] >= long_row;
      if (is_long && first + tall <= A_.rows) {
        eliminate<tall>(first);
      } else {
        eliminate<1>(first);
      }
      if (std::ssize(out_.columns) > rule_.most_entries) out_.outcome = Outcome::too_full;
    }
    if (out_.outcome == Outcome::done) undo_scaling();
    return std::move(out_);
  }

 private:
  static constexpr int tall = 8;
  static constexpr Index none = -1;
  static constexpr int long_row = 24;

  bool is_cholesky() const { return rule_.sign != 0; }
  Index done() const { return static_cast<Index>(pivots_.size()); }

  /// They are all zero between panels.
  template <int height>
  PanelColumn<W, height>* panel() {
    auto& columns = std::get<std::vector<PanelColumn<W, height>>>(panels_);
    columns.resize(A_.rows);
    return columns.data();
  }

  void note(Index column) {
    is_present_[column] = 1;
    queue_.insert(place_of_[column]);
  }

  template <int height>
  void eliminate(Index first) {
    PanelColumn<W, height>* const columns = panel<height>();
    double largest[height];
    for (int row = 0; row < height; ++row) largest[row] = load(columns, first, row);
    upper_.clear();
    while (!queue_.is_empty()) {
      const Index place = queue_.pop();
      if (place >= first) {
        upper_.push_back(column_at_[place]);
        continue;
      }
      subtract(columns, first, place);
      is_present_[column_at_[place]] = 0;
    }
    for (int row = 0; row < height; ++row) {
      store(columns, first, row, largest[row]);
      if (height > 1 || is_cholesky()) subtract(columns, first, first + row);
    }
    for (const Index column : upper_) {
      columns[column] = {};
      is_present_[column] = 0;
    }
  }

  /// Returns the row's largest entry.
  template <class Column>
  double load(Column* columns, Index first, int row) {
    const Index own = first + row;
    const Index given = arrangement_.rows[own];
    const double sign = rule_.sign < 0 ? -1 : 1;
    double largest = 0;
    for (std::int64_t entry = A_.begin(given); entry < A_.end(given); ++entry) {
      const Index column = new_column_[A_.columns[entry]];
      if (is_cholesky() && column < own) continue;
      const W value = times_power_of_two(
          sign * A_.values[entry],
          arrangement_.row_exponents[given] + arrangement_.column_exponents[A_.columns[entry]]);
      columns[column].set(row, column == own ? (1 + rule_.shift) * value : value);
      largest = larger(largest, rough_modulus(value));
      note(column);
    }
    note(column_at_[own]);
    for (Index k = is_cholesky() ? first_waiting_[own] : none; k != none; k = next_waiting_[k])
      queue_.insert(k);
    lower_[row].clear();
    return largest;
  }

  /// Subtracts multiples of the finished row k from the rows of the panel that come after it.
  template <int height>
  void subtract(PanelColumn<W, height>* columns, Index first, Index k) {
    const std::int64_t begin = is_cholesky() ? cursors_[k] : out_.diagonals[k] + 1;
    const std::int64_t end = out_.offsets[k + 1];
    auto multiples =
        is_cholesky() ? mirror<height>(first, k) : std::exchange(columns[column_at_[k]], {});
    const double least = is_cholesky() ? 0 : rule_.drop_tolerance * rough_modulus(pivots_[k]);
    bool is_needed = false;
    for (int row = 0; row < height; ++row) {
      const bool is_kept = first + row > k && !(rough_modulus(multiples[row]) <= least);
      if (is_kept) lower_[row].push_back({k, multiples[row]});
      if (!is_kept) multiples.set(row, {});
      is_needed = is_needed || is_kept;
    }
    if (!is_needed) return;

    const auto update = [&]() WINDROW_FLATTENED {
      // No store can alias these copies.
      const PanelColumn<W, height> held = multiples;
      PanelColumn<W, height>* const own = columns;
      const Index* const indices = out_.columns.data();
      const W* const values = out_.values.data();
      const std::uint8_t* const is_present = is_present_.data();
      for (std::int64_t entry = begin, last = end; entry < last; ++entry) {
        const Index column = indices[entry];
        own[column].subtract(held, values[entry]);
        if (is_present[column] == 0) [[unlikely]]
          note(column);
      }
    };
    height > 1 ? cpu::run_compiled_for(isa_, update) : update();
  }

  /// For Cholesky's factors: the panel's column k, from row k of U. That row then waits for the
  /// next column in which it has an entry.
  template <int height>
  PanelColumn<W, height> mirror(Index first, Index k) {
    PanelColumn<W, height> column{};
    for (std::int64_t& entry = cursors_[k]; entry < out_.offsets[k + 1]; ++entry) {
      const Index row = out_.columns[entry];
      if (row >= first + height) {
        next_waiting_[k] = std::exchange(first_waiting_[row], k);
        break;
      }
      column.set(row - first, real_part(pivots_[k]) * conjugate(out_.values[entry]));
    }
    return column;
  }

  template <class Column>
  void store(const Column* columns, Index first, int row, double largest) {
    const Index own = first + row;
    const W pivot = is_cholesky() ? definite_pivot(real_part(columns[own][row]), largest)
                                  : choose_pivot(columns, own, row, largest);
    const W inverse = over(from_real<W>(1), pivot);
    const auto append = [&](Index column, W value) {
      out_.columns.push_back(column);
      out_.values.push_back(value);
    };
    for (const auto& [k, multiple] : lower_[row]) append(column_at_[k], inverse * multiple);
    out_.diagonals.push_back(std::ssize(out_.columns));
    append(column_at_[own], inverse);
    if (is_cholesky()) cursors_[own] = std::ssize(out_.columns);

    const double size = rough_modulus(pivot);
    const double least = rule_.drop_tolerance * (is_cholesky() ? square_root(size) : size);
    for (const Index column : upper_) {
      const W value = columns[column][row];
      if (place_of_[column] > own && !(rough_modulus(value) <= least))
        append(column, inverse * value);
    }
    out_.offsets.push_back(std::ssize(out_.columns));
    pivots_.push_back(pivot);
  }

  static bool is_noise(double pivot, double largest) {
    return pivot <= 16 * std::numeric_limits<double>::epsilon() * largest;
  }

  /// As at level zero, a pivot that is only rounding errors becomes as large as its row was.
  W mended_pivot(double largest) {
    ++out_.mended_pivots;
    return from_real<W>(largest > 0 ? largest : 1);
  }

  W definite_pivot(double pivot, double largest) {
    if (!is_noise(pivot, largest)) return from_real<W>(pivot);
    if (pivot < -square_root(rule_.precision) * largest) out_.outcome = Outcome::not_definite;
    return mended_pivot(largest);
  }

  /// The order's own column stays unless it is far too small, since any other adds fill.
  template <class Column>
  W choose_pivot(const Column* columns, Index own, int row, double largest) {
    constexpr double least_share = 1.0 / 256;
    Index best = column_at_[own];
    double most = rough_modulus(columns[best][row]) / least_share;
    for (const Index column : upper_) {
      const double size = rough_modulus(columns[column][row]);
      if (size > most && place_of_[column] > own) best = column, most = size;
    }
    const W pivot = columns[best][row];
    if (is_noise(rough_modulus(pivot), largest)) return mended_pivot(largest);
    const Index displaced = std::exchange(column_at_[own], best);
    column_at_[place_of_[best]] = displaced;
    std::swap(place_of_[best], place_of_[displaced]);
    return pivot;
  }

  /// Scaling column j only changes the unit of x[j], which the factors can take in.
  void undo_scaling() {
    std::vector<int> exponents;
    for (const Index column : column_at_) {
      out_.pivot_columns.push_back(arrangement_.columns[column]);
      exponents.push_back(arrangement_.column_exponents[arrangement_.columns[column]]);
    }
    for (Index row = 0; row < A_.rows; ++row) {
      for (std::int64_t entry = out_.offsets[row]; entry < out_.offsets[row + 1]; ++entry) {
        const Index place = out_.columns[entry] = place_of_[out_.columns[entry]];
        out_.values[entry] =
            times_power_of_two(out_.values[entry], exponents[row] - exponents[place]);
      }
      W& inverse = out_.values[out_.diagonals[row]];
      inverse =
          times_power_of_two((rule_.sign < 0 ? -1.0 : 1.0) * inverse,
                             arrangement_.row_exponents[arrangement_.rows[row]] + exponents[row]);
    }
  }

  cpu::Isa isa_;
  const sparse::CsrRows<const W>& A_;
  const Arrangement& arrangement_;
  ThresholdRule rule_;
  HostFactors<W> out_;
  std::vector<W> pivots_;
  std::vector<Index> new_column_;  ///< For each of A's.
  std::vector<Index> column_at_;
  std::vector<Index> place_of_;

  // The rows in hand.
  std::tuple<std::vector<PanelColumn<W, 1>>, std::vector<PanelColumn<W, tall>>> panels_;
  std::vector<std::uint8_t> is_present_;
  IndexQueue queue_;  ///< The places of the columns that they have.
  std::array<std::vector<std::pair<Index, W>>, tall> lower_;
  std::vector<Index> upper_;

  // For Cholesky's factors: each row's first entry of U that is still needed, and lists of the rows
  // by its column.
  std::vector<std::int64_t> cursors_;
  std::vector<Index> first_waiting_;
  std::vector<Index> next_waiting_;
};

}  // namespace

template <class W>
HostFactors<W> factor_by_threshold(cpu::Isa isa, const sparse::CsrRows<const W>& A,
                                   const Arrangement& arrangement, const ThresholdRule& rule) {
  return Elimination<W>(isa, A, arrangement, rule).run();
}

WINDROW_COMPILE(factor_by_threshold<double>)
WINDROW_COMPILE(factor_by_threshold<Complex<double>>)

}  // namespace windrow::factor

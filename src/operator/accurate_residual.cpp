// b − A x, summed in twice the precision of a double, and beside it the size of each row. A Matrix
// gives the same bits whatever its layout.

#include <cstdint>

#include "core/compensated_sum.hpp"
#include "exec/here.hpp"
#include "matrix/layout/extract.hpp"
#include "operator/entries.hpp"

namespace windrow::sparse {

/// Of a row, or of a run of its entries.
template <class N>
struct RowSum {
  CompensatedSum re;
  CompensatedSum im;
  RealOf<N> largest_entry;
  RealOf<N> largest_term;

  /// `a` may be narrower than x.
  template <class V>
  WINDROW_INLINE void add(V a, N x) {
    const auto real = static_cast<RealOf<N>>(real_part(a));
    re.add_product(real, real_part(x));
    if constexpr (is_complex<N>) im.add_product(real, x.im);
    if constexpr (is_complex<V>) {
      re.add_product(-static_cast<RealOf<N>>(a.im), x.im);
      im.add_product(static_cast<RealOf<N>>(a.im), x.re);
    }
    const RealOf<N> size = rough_modulus(a);
    largest_entry = larger(largest_entry, size);
    largest_term = larger(largest_term, size * rough_modulus(x));
  }

  WINDROW_INLINE void merge(const RowSum& run) {
    re.add(run.re.rounded, run.re.errors);
    im.add(run.im.rounded, run.im.errors);
    largest_entry = larger(largest_entry, run.largest_entry);
    largest_term = larger(largest_term, run.largest_term);
  }

  WINDROW_INLINE void store(const RowReport<N>& out, std::int64_t row) const {
    if constexpr (is_complex<N>) {
      out.residual[row] = {re.taken_from(out.b[row].re), im.taken_from(out.b[row].im)};
    } else {
      out.residual[row] = re.taken_from(out.b[row]);
    }
    out.entry_sizes[row] = largest_entry;
    out.term_sizes[row] = largest_term;
  }
};

template <class Executor, class Rows, class N>
void report_on_view(const Executor& exec, const Rows& rows, const RowReport<N>& out) {
  exec.for_each(
      out.rows,
      [=] WINDROW_LAMBDA(std::int64_t row) {
        RowSum<N> sum{};
        rows.walk(static_cast<std::int32_t>(row), {0, out.rows},
                  [&](std::int64_t column, N value) { sum.add(value, out.x[column]); });
        sum.store(out, row);
      },
      1 + rows.size() / out.rows);
}

/// Rows are summed run by run, since one device may cut into pieces what another keeps in a slice.
template <class V, class Executor, class N>
void report_on_layout(const Executor& exec, const LaidOut& A, const RowReport<N>& out) {
  const LayoutView layout = A.layout.view();
  const ValuesView<V> values = A.values.view<V>();
  const bool conjugates = A.conjugate;
  RowSum<N>* const runs =
      state_of(exec.device()).template scratch<RowSum<N>>(A.layout.pieces.size() * layout.height);

  const std::int32_t* const ranked = A.layout.ranked_columns.data();
  for_each_lane(exec, A.layout, [=] WINDROW_LAMBDA(const Lane& lane) {
    RowSum<N> sum{};
    RowSum<N> run{};
    const PartValues part = values.of_part(lane.part, lane.first_slot);
    walk_lane(layout, ranked, lane, [&](int step, std::int32_t column) {
      run.add(conjugate_if(conjugates, values.at(part, lane.slot(step))), out.x[column]);
      if ((step + 1) % run_length != 0 && step + 1 < lane.entries) return;
      sum.merge(run);
      run = {};
    });
    if (lane.part >= layout.slice_count) {
      runs[(lane.part - layout.slice_count) * layout.height + lane.index] = sum;
    } else if (lane.row >= 0) {
      sum.store(out, lane.row);
    }
  });

  exec.for_each(layout.piece_count, [=] WINDROW_LAMBDA(std::int64_t index) {
    const Piece piece = layout.pieces[index];
    if (piece.index != 0) return;
    RowSum<N> sum{};
    for (std::int64_t run = 0; run < std::int64_t{piece.count} * layout.height; ++run)
      sum.merge(runs[index * layout.height + run]);
    sum.store(out, piece.row);
  });

  const DiagonalsView diagonals = A.layout.diagonals.view();
  exec.for_each(diagonals.rows(), [=] WINDROW_LAMBDA(std::int64_t row) {
    if (diagonals.mask(row) == 0) return;
    RowSum<N> sum{};
    for_each_step(diagonals.mask(row), [&](int step) {
      const V value = value_on_diagonal(values, diagonals, row, step);
      const std::int32_t offset = diagonals.offsets[diagonals.index(row / tile_rows, step)];
      sum.add(conjugate_if(conjugates, value), out.x[row + offset]);
    });
    sum.store(out, row);
  });
}

template <class Executor, class N>
void report_on_rows(const Executor& exec, const AnyRows<N>& A, const RowReport<N>& out) {
  if (const auto* view = std::get_if<ViewRows<N>>(&A))
    return std::visit([&](const auto& rows) { report_on_view(exec, rows, out); }, *view);
  const auto& matrix = std::get<LaidOut>(A);
  if constexpr (is_complex<N>) {
    if (matrix.are_pairs && matrix.are_floats)
      return report_on_layout<Complex<float>>(exec, matrix, out);
    if (matrix.are_pairs) return report_on_layout<N>(exec, matrix, out);
  }
  if (matrix.are_floats) return report_on_layout<float>(exec, matrix, out);
  report_on_layout<RealOf<N>>(exec, matrix, out);
}

WINDROW_COMPILE_FOR_NUMBERS(report_on_rows)

}  // namespace windrow::sparse

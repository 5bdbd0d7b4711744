// Finds the blocks on the diagonal of each kind of matrix. One thread takes a row of a view, so its
// repeats are added in the order given.

#include <cstdint>

#include "core/scalars.hpp"
#include "exec/here.hpp"
#include "matrix/layout/extract.hpp"
#include "operator/entries.hpp"

namespace windrow::sparse {

template <class Executor, class N>
void gather_from_layout(const Executor& exec, const Layout& layout, const StoredValues& stored,
                        const DiagonalBlocks<N>& out) {
  const ValuesView<N> values = stored.view<N>();
  const DiagonalsView diagonals = layout.diagonals.view();
  for_each_entry(exec, layout, [=] WINDROW_LAMBDA(const Entry& entry) {
    if (out.columns_of(entry.row).holds(entry.column))
      out.add(entry.row, entry.column, value_of(entry, values, diagonals));
  });
}

template <class Executor, class Rows, class N>
void gather_from_rows(const Executor& exec, const Rows& rows, const DiagonalBlocks<N>& out) {
  exec.for_each(out.rows, [=] WINDROW_LAMBDA(std::int64_t index) {
    const auto row = static_cast<std::int32_t>(index);
    rows.walk(row, out.columns_of(row),
              [&](std::int64_t column, N value) { out.add(row, column, value); });
  });
}

template <class Executor, class N>
void gather_from_view(const Executor& exec, const ViewRows<N>& A, const DiagonalBlocks<N>& out) {
  std::visit([&](const auto& rows) { gather_from_rows(exec, rows, out); }, A);
}

template <class Executor, class N>
void widen_parts(const Executor& exec, std::int64_t count, const void* parts, bool are_floats,
                 bool are_pairs, N* out) {
  using Real = RealOf<N>;
  constexpr int parts_out = is_complex<N> ? 2 : 1;
  Real* const reals = reinterpret_cast<Real*>(out);
  exec.for_each(count * parts_out, [=] WINDROW_LAMBDA(std::int64_t i) {
    const std::int64_t at = are_pairs ? i : i / parts_out;
    const double part =
        are_floats ? static_cast<const float*>(parts)[at] : static_cast<const double*>(parts)[at];
    reals[i] = are_pairs || i % parts_out == 0 ? static_cast<Real>(part) : 0;
  });
}

WINDROW_COMPILE_FOR_NUMBERS(gather_from_layout)
WINDROW_COMPILE_FOR_NUMBERS(gather_from_view)
WINDROW_COMPILE_FOR_NUMBERS(widen_parts)

}  // namespace windrow::sparse

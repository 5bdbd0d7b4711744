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

WINDROW_COMPILE_FOR_NUMBERS(gather_from_layout)
WINDROW_COMPILE_FOR_NUMBERS(gather_from_view)

}  // namespace windrow::sparse

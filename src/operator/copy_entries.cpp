// Copies any kind of matrix into sorted CSR, in double precision.

#include <cstdint>

#include "csr/algebra.hpp"
#include "device/fetch_index.hpp"
#include "exec/here.hpp"
#include "exec/running_sums.hpp"
#include "matrix/setup.hpp"
#include "operator/entries.hpp"

namespace windrow::sparse {

template <class Executor, class N>
void convert_parts(const Executor& exec, std::int64_t count, const void* parts, bool are_floats,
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

template <class V, class Executor, class W>
void copy_values(const Executor& exec, const LaidOut& A, W* out) {
  const std::int64_t count = A.layout.entries;
  if constexpr (std::is_same_v<V, W>) {
    extract_values(exec, A.layout, A.values, ValueOrder::of_csr(A.layout), out);
  } else {
    Array<V> narrow(exec.device(), count, uninitialized);
    copy_values<V>(exec, A, narrow.data());
    convert_parts(exec, count, narrow.data(), A.are_floats, A.are_pairs, out);
  }
}

template <class W, class Executor>
SortedCsr<W> copy_layout(const Executor& exec, const LaidOut& A) {
  auto csr = SortedCsr<W>::allocate(exec.device(), A.layout.rows, A.layout.cols, A.layout.entries);
  extract_pattern(exec, A.layout, writer_of(csr.pattern.offsets), csr.pattern.columns.data());
  W* const values = csr.values.view().values;
  if (!A.are_pairs) {
    A.are_floats ? copy_values<float>(exec, A, values) : copy_values<double>(exec, A, values);
    return csr;
  }
  A.are_floats ? copy_values<Complex<float>>(exec, A, values) : copy_values<W>(exec, A, values);
  exec.for_each(A.conjugate ? A.layout.entries : 0,
                [=] WINDROW_LAMBDA(std::int64_t i) { values[i] = conjugate(values[i]); });
  return csr;
}

template <class W, class Executor, class Rows>
SortedCsr<W> copy_view(const Executor& exec, const Rows& A, std::int64_t rows) {
  const Device& device = exec.device();
  Pattern listed{
      rows,
      running_sums(
          exec, rows,
          [=] WINDROW_LAMBDA(std::int64_t row) {
            std::int64_t length = 0;
            A.walk(static_cast<std::int32_t>(row), {0, rows}, [&](auto... /*entry*/) { ++length; });
            return length;
          }),
      {}};
  listed.columns = {device, fetch(device, listed.offsets, rows), uninitialized};
  CsrValues<W> values(device, listed);
  const std::int64_t unsorted = exec.sum(
      rows,
      [=, columns = listed.columns.data(), out = values.view()] WINDROW_LAMBDA(std::int64_t row) {
        std::int64_t entry = out.begin(row);
        std::int64_t before = -1;
        bool falls = false;
        A.walk(static_cast<std::int32_t>(row), {0, rows}, [&](std::int64_t column, auto value) {
          falls = falls || column <= before;
          before = column;
          columns[entry] = static_cast<std::int32_t>(column);
          out.values[entry++] = convert<W>(value);
        });
        return falls;
      },
      listed.view().mean_length());
  if (unsorted == 0) return {std::move(listed), std::move(values)};
  SortedCsr<W> sorted{grouped_pattern(exec, listed, 1), {}};
  sorted.values = grouped_values(exec, values.view(), sorted.pattern, 1);
  return sorted;
}

template <class Executor, class N>
SortedCsr<InDouble<N>> copy_entries(const Executor& exec, const AnyRows<N>& A, std::int64_t rows) {
  if (const auto* matrix = std::get_if<LaidOut>(&A)) return copy_layout<InDouble<N>>(exec, *matrix);
  return std::visit([&](const auto& view) { return copy_view<InDouble<N>>(exec, view, rows); },
                    std::get<ViewRows<N>>(A));
}

WINDROW_COMPILE_FOR_NUMBERS(convert_parts)
WINDROW_COMPILE_FOR_NUMBERS(copy_entries)

}  // namespace windrow::sparse

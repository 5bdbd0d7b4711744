// Each function that does work, on arrays of the device that the command line names.

#include <deque>
#include <ostream>

#include "c/calls.hpp"
#include "support/heap.hpp"

namespace windrow::test {
namespace {

/// Operands for any call. They are small whole numbers, so that views too give exact products.
struct Operands {
  static constexpr int n = 70;

  explicit Operands(const Device& like) : on(like) {
    std::vector<int> offsets{0};
    std::vector<int> rows;
    std::vector<int> columns;
    std::vector<double> entries;
    for (int row = 0; row < n; ++row) {
      for (const int column : {(row + 1) % n, row, (row + n - 1) % n}) {
        rows.push_back(row);
        columns.push_back(column);
        entries.push_back(column == row ? 3 + row : -1);
      }
      offsets.push_back(3 * row + 3);
    }
    EXPECT_OK(
        windrow_csr_view(n, n, place(offsets), place(columns), place(entries), 0, csr.fresh()));
    EXPECT_OK(windrow_coo_view(n, n, place(rows), place(columns), values, 0, coo.fresh()));
    EXPECT_OK(windrow_packed_view(n, WINDROW_LOWER, triangle, WINDROW_BY_ROWS, packed.fresh()));
    EXPECT_OK(windrow_matrix_create(on, csr, nullptr, A.fresh()));
    EXPECT_OK(windrow_matrix_create(on, coo, nullptr, B.fresh()));
    EXPECT_OK(windrow_transposed(B, 0, transpose.fresh()));
    EXPECT_OK(windrow_jacobi(on, WINDROW_DOUBLE, A, M.fresh()));
    EXPECT_OK(make_solver(WINDROW_CG, solver));
  }

  template <class T>
  windrow_vector place(const std::vector<T>& elements) {
    CArray& array = arrays.emplace_back();
    EXPECT_OK(windrow_array_create(on, std::ssize(elements), c_type<T>(), array.fresh()));
    EXPECT_OK(windrow_array_copy_from(array, host(elements)));
    return windrow_array_vector(array);
  }

  windrow_vector numbers(int size, int period) {
    std::vector<double> elements(size);
    for (int i = 0; i < size; ++i) elements[i] = (i + 3) % period - 1;
    return place(elements);
  }

  windrow_status make_solver(windrow_method method, CSolver& target) const {
    return windrow_solver_create(on, method, WINDROW_DOUBLE, A, M, nullptr, target.fresh());
  }

  /// All that a call may have changed or made.
  std::vector<double> contents() {
    std::vector<double> all;
    const auto append = [&](const CArray& array) {
      std::vector<double> elements(windrow_array_vector(array).size);
      EXPECT_OK(windrow_array_copy_to(array, host(elements)));
      all.insert(all.end(), elements.begin(), elements.end());
    };
    for (const CArray& array : arrays) {
      if (windrow_array_vector(array).type == WINDROW_DOUBLE) append(array);
    }
    CArray image;
    EXPECT_OK(windrow_array_create(on, n, WINDROW_DOUBLE, image.fresh()));
    for (const CMatrix* matrix : {&A, &made}) {
      if (*matrix == nullptr) continue;
      EXPECT_OK(
          windrow_multiply(on, number(1), *matrix, x, number(0), windrow_array_vector(image)));
      append(image);
    }
    if (made_array != nullptr) append(made_array);
    all.push_back(made_preconditioner != nullptr || made_solver != nullptr ||
                  made_device != nullptr);
    return all;
  }

  CDeviceLike on;
  std::deque<CArray> arrays;
  windrow_vector values = numbers(3 * n, 13);
  windrow_vector triangle = numbers(n * (n + 1) / 2, 17);
  windrow_vector c = numbers(2, 9);
  windrow_vector x = numbers(n, 5);
  windrow_vector y = numbers(n, 7);
  windrow_vector z = numbers(n, 11);
  windrow_vector result = numbers(1, 2);
  windrow_vector results = numbers(2, 2);
  windrow_vector X[4] = {x, y, numbers(n, 3), numbers(n, 4)};
  windrow_vector Z[4] = {z, numbers(n, 6), numbers(n, 8), numbers(n, 9)};
  /// On a GPU, it is read from there.
  windrow_scalar a = c.memory == WINDROW_MEMORY_HOST ? number(2) : windrow_scalar{0, 0, c.data};
  CMatrix csr, coo, packed, A, B, transpose, made;
  CPreconditioner M, made_preconditioner;
  CSolver solver, made_solver;
  CArray made_array;
  CDevice made_device;
  windrow_solve_report report = sized<windrow_solve_report>();
};

struct CCall {
  const char* name;
  windrow_status (*run)(Operands&);
};

std::ostream& operator<<(std::ostream& stream, const CCall& call) { return stream << call.name; }

// clang-format off
#define CALL(name, expression) CCall{#name, [](Operands& o) { return expression; }}
const CCall calls[] = {
  CALL(device_create, windrow_device_create("cpu", nullptr, o.made_device.fresh())),
  CALL(array_create, windrow_array_create(o.on, 9, WINDROW_DOUBLE, o.made_array.fresh())),
  CALL(array_copy_from, windrow_array_copy_from(o.arrays[5], o.x)),
  CALL(packed_view, windrow_packed_view(o.n, WINDROW_UPPER, o.triangle, WINDROW_BY_ROWS, o.made.fresh())),
  CALL(matrix_from_csr, windrow_matrix_create(o.on, o.csr, nullptr, o.made.fresh())),
  CALL(matrix_from_coo, windrow_matrix_create(o.on, o.coo, nullptr, o.made.fresh())),
  CALL(matrix_copy, windrow_matrix_copy(o.on, o.B, o.made.fresh())),
  CALL(transposed, windrow_transposed(o.B, 1, o.made.fresh())),
  CALL(to_csr, windrow_to_csr(o.on, o.B, WINDROW_INT64, o.made.fresh())),
  CALL(to_sell, windrow_to_sell(o.on, o.csr, 4, WINDROW_PAD_MINUS_ONE, WINDROW_INT32, o.made.fresh())),
  CALL(to_bsr, windrow_to_bsr(o.on, o.csr, 2, 3, WINDROW_BY_COLUMNS, WINDROW_INT32, o.made.fresh())),
  CALL(update_values, windrow_update_values(o.on, o.A, o.values)),
  CALL(zero_values, windrow_zero_values(o.on, o.A)),
  CALL(diagonal, windrow_diagonal(o.on, o.A, o.z)),
  CALL(multiply_view, windrow_multiply(o.on, o.a, o.csr, o.x, o.a, o.z)),
  CALL(multiply_transpose, windrow_multiply(o.on, o.a, o.transpose, o.x, o.a, o.z)),
  CALL(multiply_add, windrow_multiply_add(o.on, o.A, o.x, o.z, o.z)),
  CALL(multiply_spaced, windrow_multiply_spaced(o.on, o.a, o.packed, o.values, 3, o.a, o.z, -1)),
  CALL(multiply_batch, windrow_multiply_batch(o.on, 7, 10, WINDROW_UPPER, WINDROW_BY_ROWS, o.a,
       {o.triangle, 55, 1, 1, 0}, {o.x, 10, 0, 1, 0}, o.a, {o.z, 10, 0, 1, 0})),
  CALL(fill, windrow_fill(o.on, o.a, o.z)),
  CALL(copy, windrow_copy(o.on, o.x, o.z)),
  CALL(scale, windrow_scale(o.on, o.a, o.x, o.z)),
  CALL(linear_sum, windrow_linear_sum(o.on, o.a, o.x, number(3), o.y, o.z)),
  CALL(multiply_elements, windrow_multiply_elements(o.on, o.x, o.y, o.z)),
  CALL(dot, windrow_dot(o.on, o.x, o.y, o.result)),
  CALL(norm, windrow_norm(o.on, o.x, o.result)),
  CALL(linear_combination, windrow_linear_combination(o.on, 2, o.c, o.X, o.z)),
  CALL(scale_add_multi, windrow_scale_add_multi(o.on, 2, o.c, o.x, o.X + 1, o.Z)),
  CALL(dot_multi, windrow_dot_multi(o.on, 2, o.z, o.X, o.results)),
  CALL(fill_each, windrow_fill_each(o.on, 2, o.a, o.Z)),
  CALL(scale_each, windrow_scale_each(o.on, 2, o.c, o.X, o.Z)),
  CALL(linear_sum_each, windrow_linear_sum_each(o.on, 2, o.a, o.X, number(3), o.X + 2, o.Z)),
  CALL(linear_combination_each, windrow_linear_combination_each(o.on, 2, o.c, o.X, o.Z)),
  CALL(scale_add_multi_each, windrow_scale_add_multi_each(o.on, 2, o.c, o.X, o.Z, o.Z)),
  CALL(weighted_squares, windrow_weighted_squares(o.on, 2, o.X, o.Z, nullptr, o.results)),
  CALL(wrms_norms, windrow_wrms_norms(o.on, 2, o.X, o.Z, &o.y, o.results)),
  CALL(block_jacobi, windrow_block_jacobi(o.on, WINDROW_DOUBLE, o.A, 3, o.made_preconditioner.fresh())),
  CALL(preconditioner_named, windrow_preconditioner_named(o.on, "jacobi", WINDROW_DOUBLE, o.A, nullptr, o.made_preconditioner.fresh())),
  CALL(amg, windrow_amg(o.on, WINDROW_DOUBLE, o.A, nullptr, o.made_preconditioner.fresh())),
  CALL(ilu, windrow_ilu(o.on, WINDROW_DOUBLE, o.A, nullptr, o.made_preconditioner.fresh())),
  CALL(triangular, windrow_triangular(o.on, WINDROW_DOUBLE, o.A, WINDROW_LOWER, 0, o.made_preconditioner.fresh())),
  CALL(preconditioner_apply, windrow_preconditioner_apply(o.on, o.M, o.x, o.z)),
  CALL(solver_create, o.make_solver(WINDROW_GMRES, o.made_solver)),
  CALL(solve, windrow_solve(o.solver, o.x, o.z, nullptr, &o.report)),
};
#undef CALL
// clang-format on

struct CEveryCall : testing::TestWithParam<CCall> {
  static std::vector<double> result_on(const Device& device) {
    Operands operands(device);
    const std::vector<double> before = operands.contents();
    EXPECT_OK(GetParam().run(operands));
    EXPECT_NE(operands.contents(), before);
    return operands.contents();
  }

  const Device device = test_device();
};

TEST_P(CEveryCall, GivesTheResultOfOneCpuThread) {
  EXPECT_EQ(result_on(device), result_on(Device::cpu(1)));
}

TEST_P(CEveryCall, MayLackMemoryAtEachAllocation) {
  const std::vector<double> expected = result_on(device);
  bool was_refused = true;
  for (std::int64_t failing = 0; was_refused && !HasFailure(); ++failing) {
    SCOPED_TRACE(failing);
    const std::int64_t blocks = live_blocks;
    {
      Operands operands(device);
      const std::vector<double> before = operands.contents();
      windrow_status status = WINDROW_OK;
      was_refused = refuse_allocation(failing, [&] { status = GetParam().run(operands); });
      if (status != WINDROW_OK) {
        EXPECT_TRUE(failed(status, "out of host memory", WINDROW_OUT_OF_MEMORY));
        EXPECT_EQ(operands.contents(), before);
        EXPECT_OK(GetParam().run(operands));
      }
      EXPECT_EQ(operands.contents(), expected);
    }
    EXPECT_EQ(live_blocks, blocks);
  }
}

INSTANTIATE_TEST_SUITE_P(, CEveryCall, testing::ValuesIn(calls), testing::PrintToStringParamName());

}  // namespace
}  // namespace windrow::test

#include "c/calls.hpp"

namespace windrow::test {
namespace {

struct CMatrices : testing::Test {
  template <class T>
  std::vector<T> product(const windrow_matrix* A, const std::vector<T>& x, std::size_t rows = 2) {
    std::vector<T> y(rows, nan<T>);
    EXPECT_OK(windrow_multiply(device, number(1), A, host(x), number(0), host(y)));
    return y;
  }

  template <class T>
  void expect_two_by_three(const windrow_matrix* A) {
    const std::vector<T> x{1, 10, 100};
    std::vector<T> y{1, 2};
    std::vector<T> z(2);
    EXPECT_OK(windrow_multiply_add(device, A, host(x), host(y), host(z)));
    EXPECT_EQ(z, (std::vector<T>{22, 432}));
    EXPECT_OK(windrow_multiply(device, number(2), A, host(x), number(-3), host(y)));
    EXPECT_EQ(y, (std::vector<T>{39, 854}));
  }

  CCpu device;
};

TEST_F(CMatrices, EverySparseFormatMultiplies) {
  for_each_type([&]<class T>() {
    const TwoByThree<T> csr(device);
    expect_two_by_three<T>(csr.view);
    expect_two_by_three<T>(csr.matrix);

    CMatrix view;
    CMatrix matrix;
    const std::vector rows_from_1{1, 1, 2, 2};
    const std::vector columns_from_1{1, 2, 2, 3};
    EXPECT_OK(windrow_coo_view(2, 3, host(rows_from_1), host(columns_from_1), host(csr.values), 1,
                               view.fresh()));
    EXPECT_OK(windrow_matrix_create(device, view, nullptr, matrix.fresh()));
    expect_two_by_three<T>(matrix);

    const std::vector slice_offsets{0, 6};
    const std::vector slots{0, 1, 1, 2, 1, 2};
    const std::vector<T> padded{1, 3, 2, 4, 9, 9};
    const std::vector lengths{2, 2};
    EXPECT_OK(windrow_sell_view(2, 3, 2, host(slice_offsets), host(slots), host(padded), 0,
                                host(lengths), view.fresh()));
    EXPECT_OK(windrow_inspect(device, view));
    expect_two_by_three<T>(view);

    const std::vector one_block{0, 1};
    const std::vector first{0};
    const std::vector<T> block{1, 0, 2, 3, 0, 4};
    EXPECT_OK(windrow_bsr_view(2, 3, 2, 3, WINDROW_BY_COLUMNS, host(one_block), host(first),
                               host(block), 0, view.fresh()));
    EXPECT_OK(windrow_validate(device, view));
    expect_two_by_three<T>(view);
    EXPECT_OK(windrow_matrix_create(device, view, nullptr, matrix.fresh()));
    expect_two_by_three<T>(matrix);
  });
}

TEST_F(CMatrices, ConversionsOwnTheirArrays) {
  TwoByThree<double> A(device);
  CMatrix csr;
  CMatrix sell;
  CMatrix bsr;
  EXPECT_OK(windrow_to_csr(device, A.matrix, WINDROW_INT64, csr.fresh()));
  EXPECT_OK(
      windrow_to_sell(device, csr, 2, WINDROW_PAD_REPEAT_COLUMN, WINDROW_INT32, sell.fresh()));
  EXPECT_OK(windrow_to_bsr(device, csr, 2, 1, WINDROW_BY_ROWS, WINDROW_INT32, bsr.fresh()));
  A.matrix.reset();

  auto arrays = sized<windrow_view_arrays>();
  EXPECT_OK(windrow_view_get_arrays(csr, &arrays));
  EXPECT_EQ(elements<std::int64_t>(arrays.offsets), A.offsets);
  EXPECT_EQ(elements<std::int32_t>(arrays.columns), A.columns);
  csr.reset();
  EXPECT_OK(windrow_view_get_arrays(sell, &arrays));
  EXPECT_EQ(elements<double>(arrays.values), (std::vector<double>{1, 3, 2, 4}));
  EXPECT_EQ(elements<std::int32_t>(arrays.row_lengths), (std::vector{2, 2}));
  EXPECT_OK(windrow_view_get_arrays(bsr, &arrays));
  EXPECT_EQ(elements<double>(arrays.values), (std::vector<double>{1, 0, 2, 3, 0, 4}));
  expect_two_by_three<double>(sell);
  expect_two_by_three<double>(bsr);
}

TEST_F(CMatrices, TransposesFollowUpdatesAndCopiesDoNot) {
  using Z = std::complex<double>;
  TwoByThree<Z> A(device);
  CMatrix transpose;
  CMatrix adjoint;
  CMatrix copied;
  EXPECT_OK(windrow_transposed(A.matrix, 0, transpose.fresh()));
  EXPECT_OK(windrow_transposed(A.matrix, 1, adjoint.fresh()));
  EXPECT_OK(windrow_matrix_copy(device, A.matrix, copied.fresh()));
  EXPECT_OK(windrow_prepare(device, transpose));

  auto statistics = sized<windrow_matrix_statistics>();
  EXPECT_OK(windrow_matrix_get_statistics(A.matrix, &statistics));
  EXPECT_EQ(statistics.entries, 4);
  EXPECT_GT(statistics.transposed_bytes, 0);
  EXPECT_STRNE(statistics.kernels, "");

  const std::vector<Z> values{{0, 1}, 2, 5, 4};
  std::vector<Z> d(2);
  EXPECT_OK(windrow_update_values(device, A.matrix, host(values)));
  EXPECT_OK(windrow_diagonal(device, A.matrix, host(d)));
  EXPECT_EQ(d, (std::vector<Z>{{0, 1}, 5}));

  A.matrix.reset();
  EXPECT_EQ(product<Z>(transpose, {1, 10}, 3), (std::vector<Z>{{0, 1}, 52, 40}));
  EXPECT_EQ(product<Z>(adjoint, {1, 10}, 3), (std::vector<Z>{{0, -1}, 52, 40}));
  expect_two_by_three<Z>(copied);
  EXPECT_OK(windrow_zero_values(device, copied));
  EXPECT_EQ(product<Z>(copied, {1, 1, 1}), std::vector<Z>(2));
}

TEST_F(CMatrices, OneTriangleServesIfTheSymmetryIsDeclared) {
  using Z = std::complex<double>;
  const std::vector offsets{0, 1, 2};
  const std::vector columns{0, 0};
  const std::vector<Z> values{1, {2, 3}};
  CMatrix view;
  CMatrix A;
  EXPECT_OK(windrow_csr_view(2, 2, host(offsets), host(columns), host(values), 0, view.fresh()));
  auto options = sized<windrow_matrix_options>();
  options.symmetry = WINDROW_HERMITIAN;
  EXPECT_OK(windrow_matrix_create(device, view, &options, A.fresh()));
  EXPECT_EQ(product<Z>(A, {1, 10}), (std::vector<Z>{{21, -30}, {2, 3}}));
  options.symmetry = 3;
  EXPECT_TRUE(failed(windrow_matrix_create(device, view, &options, A.fresh()), "symmetry is 3"));
}

TEST_F(CMatrices, VectorsMayBeWiderThanAMatrix) {
  const TwoByThree<float> A(device);
  expect_two_by_three<double>(A.matrix);
  expect_two_by_three<std::complex<float>>(A.matrix);
  expect_two_by_three<std::complex<double>>(A.matrix);
}

TEST_F(CMatrices, AnAbsentVectorSuitsAnyType) {
  const std::vector<float> none;
  std::vector<float> y{7};
  CMatrix A;
  EXPECT_OK(windrow_csr_view(1, 0, {}, {}, host(none), 0, A.fresh()));
  EXPECT_OK(windrow_multiply(device, number(1), A, {}, number(2), host(y)));
  EXPECT_EQ(y[0], 14);

  const std::vector<double> wider{1};
  CMatrix no_rows;
  EXPECT_OK(windrow_csr_view(0, 1, {}, {}, host(none), 0, A.fresh()));
  EXPECT_OK(windrow_matrix_create(device, A, nullptr, no_rows.fresh()));
  EXPECT_OK(windrow_multiply(device, number(1), no_rows, host(wider), number(0), {}));
  EXPECT_OK(windrow_multiply_add(device, no_rows, host(wider), {}, {}));

  const windrow_batch absent{{}, 0, 0, 1, 0};
  EXPECT_OK(windrow_multiply_batch(device, 0, 1, WINDROW_UPPER, WINDROW_BY_ROWS, number(1),
                                   {host(y), 1, 0, 1, 0}, absent, number(0), absent));
  const windrow_vector list[] = {{}, host(none)};
  EXPECT_OK(windrow_fill(device, number(1, 1), {}));
  EXPECT_OK(windrow_fill_each(device, 2, number(1), list));
  EXPECT_OK(windrow_linear_sum_each(device, 1, number(1), list, number(1), list + 1, list));
}

TEST_F(CMatrices, AZeroAlphaTakesNullArrays) {
  const auto null = [](std::int64_t size, windrow_type type) {
    return windrow_host_vector(nullptr, size, type);
  };
  std::vector<double> y{2};
  CMatrix A;
  EXPECT_OK(windrow_csr_view(1, 1, null(2, WINDROW_INT32), null(1, WINDROW_INT32),
                             null(1, WINDROW_DOUBLE), 0, A.fresh()));
  EXPECT_OK(windrow_multiply(device, number(0), A, null(1, WINDROW_DOUBLE), number(3), host(y)));
  EXPECT_EQ(y[0], 6);
}

TEST_F(CMatrices, PackedViewsTakeTrianglesOrdersAndIncrements) {
  const std::vector<double> values{1, 2, 3, 4, 5, 6};
  CMatrix A;
  EXPECT_OK(windrow_packed_view(3, WINDROW_UPPER, host(values), WINDROW_BY_COLUMNS, A.fresh()));
  EXPECT_EQ(product<double>(A, {1, 0, 0}, 3), (std::vector<double>{1, 2, 4}));
  EXPECT_OK(windrow_packed_view(3, WINDROW_LOWER, host(values), WINDROW_BY_COLUMNS, A.fresh()));
  EXPECT_EQ(product<double>(A, {1, 0, 0}, 3), (std::vector<double>{1, 2, 3}));

  const std::vector<double> x{1, 9, 0, 9, 0};
  std::vector<double> y{10, 20, 30};
  EXPECT_OK(windrow_multiply_spaced(device, number(2), A, host(x), 2, number(1), host(y), -1));
  EXPECT_EQ(y, (std::vector<double>{16, 24, 32}));
}

TEST_F(CMatrices, BatchesAreStridedOrOfPointers) {
  for_each_type([&]<class T>() {
    const std::vector<T> values{1, 2, 3, 4, 5, 6};
    const std::vector<T> x{9, 1, 10, 9, 100, 1000};
    const std::vector<const T*> swapped{&x[3], &x[0]};
    std::vector<T> y(4);
    const windrow_batch matrices{host(values), 3, 0, 1, 0};
    const windrow_batch inputs{windrow_host_vector(swapped.data(), 2, c_type<T>()), 0, 1, 1, 1};
    const windrow_batch interleaved{host(y), 1, 0, 2, 0};
    EXPECT_OK(windrow_multiply_batch(device, 2, 2, WINDROW_UPPER, WINDROW_BY_COLUMNS, number(1),
                                     matrices, inputs, number(0), interleaved));
    EXPECT_EQ(y, (std::vector<T>{2100, 54, 3200, 65}));
  });
}

}  // namespace
}  // namespace windrow::test

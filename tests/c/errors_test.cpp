#include <cstddef>
#include <thread>

#include "c/calls.hpp"

namespace windrow::test {
namespace {

struct CErrors : testing::Test {
  windrow_status multiply(const windrow_matrix* matrix, windrow_vector input,
                          windrow_scalar alpha = number(1)) {
    return windrow_multiply(device, alpha, matrix, input, number(0), host(y));
  }
  void TearDown() override { EXPECT_EQ(y, std::vector<double>(2, 7)); }

  CCpu device;
  TwoByThree<double> A{device};
  std::vector<double> x{1, 10, 100};
  std::vector<double> y{7, 7};
  CMatrix made;
};

TEST_F(CErrors, NullPointersAreNamed) {
  EXPECT_TRUE(failed(multiply(nullptr, host(x)), "windrow_multiply: A is null"));
  EXPECT_TRUE(
      failed(multiply(A.matrix, windrow_host_vector(nullptr, 3, WINDROW_DOUBLE)), "x is null"));
  EXPECT_TRUE(failed(windrow_fill(nullptr, number(1), host(y)), "device is null"));
  EXPECT_TRUE(failed(windrow_fill_each(device, 2, number(1), nullptr), "Z is null"));
  EXPECT_TRUE(failed(windrow_device_create("cpu", nullptr, nullptr), "created is null"));
  EXPECT_TRUE(failed(windrow_device_count(WINDROW_DEVICE_CPU, nullptr), "count is null"));
  EXPECT_TRUE(failed(windrow_device_get_info(device, nullptr), "info is null"));
  EXPECT_TRUE(failed(windrow_array_copy_to(nullptr, host(y)), "array is null"));
  EXPECT_TRUE(failed(windrow_transposed(nullptr, 0, made.fresh()), "A is null"));
  EXPECT_TRUE(failed(windrow_preconditioner_refresh(nullptr, A.matrix), "M is null"));
  EXPECT_TRUE(failed(windrow_callback_matrix(2, WINDROW_DOUBLE, nullptr, nullptr, 0, made.fresh()),
                     "apply is null"));
  auto report = sized<windrow_solve_report>();
  EXPECT_TRUE(failed(windrow_solve(nullptr, host(x), host(y), nullptr, &report), "solver is null"));
}

TEST_F(CErrors, UnknownConstantsAreRefused) {
  int count = 0;
  CArray array;
  CSolver solver;
  EXPECT_TRUE(failed(windrow_device_count(3, &count), "kind is 3"));
  EXPECT_TRUE(failed(windrow_array_create(device, 1, 7, array.fresh()), "is unknown"));
  EXPECT_TRUE(failed(multiply(A.matrix, {x.data(), 3, WINDROW_DOUBLE, 3}), "memory of x is 3"));
  EXPECT_TRUE(failed(windrow_packed_view(2, 121, host(x), WINDROW_BY_ROWS, made.fresh()),
                     "triangle is 121"));
  EXPECT_TRUE(
      failed(windrow_packed_view(2, WINDROW_UPPER, host(x), -1, made.fresh()), "order is -1"));
  EXPECT_TRUE(
      failed(windrow_to_sell(device, A.view, 2, 2, WINDROW_INT32, made.fresh()), "padding is 2"));
  EXPECT_TRUE(failed(
      windrow_solver_create(device, 99, WINDROW_DOUBLE, A.matrix, nullptr, nullptr, solver.fresh()),
      "method is 99"));
}

TEST_F(CErrors, TypesAndKindsMustSuit) {
  const std::vector<float> narrow(3);
  EXPECT_TRUE(failed(multiply(A.matrix, host(narrow)), "x is float, but must be double"));
  EXPECT_TRUE(failed(multiply(A.matrix, host(x), number(1, 1)), "alpha is complex"));
  EXPECT_TRUE(failed(multiply(TwoByThree<float>(device).view, host(x)),
                     "A is float, so it cannot multiply vectors of double"));
  EXPECT_TRUE(
      failed(windrow_csr_view(2, 3, host(x), host(A.columns), host(A.values), 0, made.fresh()),
             "offsets is double"));
  EXPECT_TRUE(failed(windrow_zero_values(device, A.view), "A is a CSR view"));
  EXPECT_TRUE(failed(windrow_validate(device, A.matrix), "A is a Matrix"));
}

TEST_F(CErrors, ThoseOfTheLibraryKeepTheirCodes) {
  const windrow_vector on_gpu = windrow_device_vector(x.data(), 3, WINDROW_DOUBLE);
  EXPECT_TRUE(failed(multiply(A.matrix, on_gpu), "x is in GPU memory", WINDROW_WRONG_MEMORY));
  EXPECT_TRUE(failed(multiply(A.matrix, host(x), {0, 0, x.data()}), "alpha", WINDROW_WRONG_MEMORY));
  EXPECT_TRUE(failed(multiply(A.matrix, host(A.values)), "x has 4 elements"));
  EXPECT_TRUE(failed(windrow_fill_each(device, -1, number(1), nullptr), "-1"));
  A.columns[3] = 3;
  EXPECT_TRUE(failed(windrow_validate(device, A.view), "[3]", WINDROW_INVALID_MATRIX));
}

// Cut to 32 bits, each of these would be right.
TEST_F(CErrors, CountsKeepAll64Bits) {
  constexpr std::int64_t more = std::int64_t{1} << 32;
  const windrow_vector huge = windrow_host_vector(x.data(), more + 3, WINDROW_DOUBLE);
  EXPECT_TRUE(failed(multiply(A.matrix, huge), "4294967299"));
  EXPECT_OK(windrow_csr_view(more + 2, 3, host(A.offsets), host(A.columns), host(A.values), 0,
                             made.fresh()));
  EXPECT_TRUE(failed(multiply(made, host(x)), "4294967298"));
}

TEST_F(CErrors, OptionsAreReadOnlyAsFarAsTheirSize) {
  auto options = sized<windrow_device_options>();
  options.tuning = "nonsense";
  CDevice other;
  EXPECT_TRUE(failed(windrow_device_create("cpu", &options, other.fresh()), "nonsense"));
  options.size = offsetof(windrow_device_options, tuning);
  EXPECT_OK(windrow_device_create("cpu", &options, other.fresh()));
  for (const std::size_t size : {std::size_t{0}, sizeof(options) - 1, sizeof(options) + 8}) {
    options.size = size;
    EXPECT_TRUE(failed(windrow_device_create("cpu", &options, other.fresh()), "options->size"));
  }
}

TEST_F(CErrors, ResultsAreWrittenOnlyAsFarAsTheirSize) {
  windrow_matrix_statistics statistics{};
  statistics.size = offsetof(windrow_matrix_statistics, cols);
  EXPECT_OK(windrow_matrix_get_statistics(A.matrix, &statistics));
  EXPECT_EQ(statistics.size, offsetof(windrow_matrix_statistics, cols));
  EXPECT_EQ(statistics.rows, 2);
  EXPECT_EQ(statistics.cols, 0);
}

TEST_F(CErrors, EachThreadHasItsOwnMessage) {
  const windrow_status status = multiply(nullptr, host(x));
  std::thread([] {
    EXPECT_STREQ(windrow_last_error(), "");
    EXPECT_TRUE(failed(windrow_device_synchronize(nullptr), "device is null"));
  }).join();
  EXPECT_TRUE(failed(status, "A is null"));
}

}  // namespace
}  // namespace windrow::test

// Every kind of matrix, the preconditioners made of them, and the caller's callbacks.

#include <stdexcept>

#include "solve/systems.hpp"

namespace windrow::test {
namespace {

/// Hermitian or not, with full blocks on its diagonal and nothing else. The last may be cut off.
template <class T>
TestMatrix<T> of_blocks(int rows, int height, bool is_hermitian) {
  Random random(height);
  TestMatrix<T> A{rows, rows, {}};
  for (int row = 0; row < rows; ++row) {
    // Blocks need pivots, unless the row is a block of its own.
    A.entries.push_back({row, row, height == 1 || row == rows - 1 ? random.number<Real<T>>() : 0});
    for (int column = row - row % height; column < row; ++column) {
      const T value = random.number<T>();
      A.entries.push_back({row, column, value});
      A.entries.push_back({column, row, is_hermitian ? conjugate(value) : random.number<T>()});
    }
  }
  return A.merged();
}

/// If block Jacobi is the inverse of A, one iteration solves the system that `host` has.
template <class T, class V>
void expect_inverted(const Device& device, const Operator<T>& A, const TestMatrix<V>& host,
                     int height) {
  const std::vector<T> b = Random(1).vector<T>(host.rows);
  const auto M = Preconditioner<T>::block_jacobi(device, A, height);
  const Solved<T> solved = solve_with(device, Solver(device, Method::gmres, A, M), b);
  EXPECT_EQ(solved.report.reason, StopReason::converged);
  EXPECT_EQ(solved.report.iterations, 1);
  EXPECT_LE(relative_residual(host, b, solved.x), 1e-9);
}

TEST(Jacobi, InvertsTheBlocksOfEverySparseKind) {
  using T = std::complex<double>;
  const Device device = test_device();
  for (const int height : {1, 3}) {
    SCOPED_TRACE(height);
    const TestMatrix<T> host = Random(2).disordered(of_blocks<T>(70, height, false)).by_rows();
    const Matrix<T> A = host.on(device);
    expect_inverted<T>(device, A, host, height);
    expect_inverted<T>(device, transposed(A), host.transposed(false), height);
    expect_inverted<T>(device, conjugate_transposed(A), host.transposed(true), height);

    const Array<int> offsets(device, host.offsets(1));
    const Array<int> columns(device, host.columns(1));
    const Array<T> values(device, host.values());
    const CsrView<T> csr{host.rows, host.cols, offsets, columns, values, 1};
    expect_inverted<T>(device, csr, host, height);
    for (const SellPadding padding : {SellPadding::minus_one, SellPadding::repeat_column}) {
      const auto sell = to_sell(device, csr, {16, padding});
      expect_inverted<T>(device, sell.view(), host, height);
    }
    const auto other_blocks = to_bsr(device, csr, {4, 5, StorageOrder::by_columns});
    expect_inverted<T>(device, other_blocks.view(), host, height);

    // With no size given, it is that of the blocks.
    const auto blocks = to_bsr(device, csr, {height, height});
    const Matrix<T> of_given_blocks(device, blocks.view());
    expect_inverted<T>(device, blocks.view(), host, 0);
    expect_inverted<T>(device, of_given_blocks, host, 0);
  }
}

TEST(Jacobi, InvertsTheBlocksOfAPackedTriangle) {
  using T = std::complex<double>;
  constexpr int n = 11;
  const Device device = test_device();
  const TestMatrix<T> host = of_blocks<T>(n, 4, true);
  std::array<std::array<T, n>, n> dense{};
  for (const auto& [row, column, value] : host.entries) dense.at(row).at(column) = value;
  for (const Triangle triangle : {Triangle::upper, Triangle::lower}) {
    for (const StorageOrder order : {StorageOrder::by_columns, StorageOrder::by_rows}) {
      std::vector<T> packed;
      for (int i = 0; i < n * n; ++i) {
        const int row = order == StorageOrder::by_rows ? i / n : i % n;
        const int column = order == StorageOrder::by_rows ? i % n : i / n;
        if (triangle == Triangle::upper ? row > column : row < column) continue;
        packed.push_back(dense.at(row).at(column) + T(0, row == column ? 5 : 0));
      }
      const Array<T> values(device, packed);
      expect_inverted<T>(device, PackedView<T>{n, triangle, values, order}, host, 4);
    }
  }
}

TEST(Jacobi, WidensANarrowerMatrix) {
  const Device device = test_device();
  const auto test = [&]<class T, class V>(T /*vectors*/, V /*values*/) {
    const TestMatrix<V> host = of_blocks<V>(20, 2, false);
    const Matrix<V> A = host.on(device);
    expect_inverted<T>(device, A, host, 2);
  };
  test(double{}, float{});
  test(ComplexDouble{}, double{});
  test(ComplexDouble{}, std::complex<float>{});
}

TEST(Jacobi, TakesOnlyTheDiagonalWhateverTheEncoding) {
  TestMatrix<double> host = banded<double>({});
  for (auto& [row, column, value] : host.entries) value = row == column ? 5 + row % 3 : -1;
  for (int column = 0; column < 290; column += 2) host.entries.push_back({150, column + 1, 0.01});
  std::vector<double> diagonal(host.rows);
  for (int row = 0; row < host.rows; ++row) diagonal[row] = 5 + row % 3;
  for (const char* encodings :
       {"none", "diagonals+uniform+mirrored", "offsets+dictionary", "ranked+single"}) {
    SCOPED_TRACE(encodings);
    const Device device =
        test_device({.tuning = std::string("long_row=32,encodings=") + encodings});
    const Matrix<double> D = diagonal_matrix(diagonal).on(device);
    const SolveReport report =
        solve_with(device, Solver(device, Method::cg, D, jacobi(device, host.on(device))),
                   std::vector<double>(host.rows, 1))
            .report;
    EXPECT_EQ(report.reason, StopReason::converged);
    EXPECT_EQ(report.iterations, 1);
  }
}

TEST(Jacobi, TheDiagonalOfAnyShapeCanBeRead) {
  const Device device = test_device();
  const TestMatrix<double> tall{4, 3, {{0, 0, 2}, {0, 0, 3}, {1, 2, 9}, {2, 2, 7}, {3, 2, 9}}};
  for (const TestMatrix<double>& A : {tall, tall.transposed(false)}) {
    Array<double> d(device, std::vector<double>(3, nan<double>));
    diagonal(device, A.on(device), d);
    EXPECT_EQ(d.to_host(), (std::vector<double>{5, 0, 7}));
  }
  Array<double> too_long(device, 4);
  expect_error([&] { diagonal(device, tall.on(device), too_long); }, ErrorCode::invalid_argument,
               {"d has 4"});
}

TEST(Jacobi, NamesASingularBlockAndRefusesWhatItCannotDo) {
  const Device device = test_device();
  const Matrix<double> A =
      TestMatrix<double>{4, 4, {{0, 1, 1}, {1, 0, 1}, {2, 2, 1}, {2, 3, 2}, {3, 2, 2}, {3, 3, 4}}}
          .on(device);
  EXPECT_EQ(jacobi(device, A).singular_row(), 0);
  Preconditioner<double> M = block_jacobi(device, A, 2);
  EXPECT_EQ(M.singular_row(), 2);

  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  expect_error([&] { block_jacobi(device, A, 129); }, invalid, {"block size is 129"});
  expect_error([&] { block_jacobi(device, A, -1); }, invalid, {"block size is -1"});
  const Matrix<double> other = diagonal_matrix<double>({1}).on(device);
  expect_error([&] { M.refresh(other); }, invalid, {"A has 1 rows"});
  int calls = 0;
  expect_error([&] { M.refresh(counted(device, A, calls)); }, invalid, {"A is a callback"});
  expect_error([&] { Operator<double>(3, {}); }, invalid, {"callback is empty"});
  EXPECT_EQ(M.singular_row(), 2);
}

TEST(Callbacks, GiveTheBitsOfTheMatricesThatTheyMultiplyBy) {
  const Device device = test_device();
  for (const Method method : all_methods) {
    SCOPED_TRACE(method_name(method));
    const Matrix<double> A = banded_for<double>(method).on(device);
    const Matrix<double> inverse = banded<double>({.dominance = 9}, 2).on(device);
    const std::vector<double> b = Random(3).vector<double>(A.rows());
    const SolveOptions options{.rtol = 1e-2, .start_from_zero = true};
    const Solved<double> expected =
        solve_with(device, Solver(device, method, A, Preconditioner<double>(inverse)), b, options);
    ASSERT_EQ(expected.report.reason, StopReason::converged);

    int products = 0;
    int preconditionings = 0;
    const Preconditioner<double> M(counted(device, inverse, preconditionings));
    expect_same(
        solve_with(device, Solver(device, method, counted(device, A, products), M), b, options),
        expected);
    // None is called in vain. A cycle ends with a product, in GMRES after the preconditioner, and
    // two more are probes.
    const std::int64_t iterations = expected.report.iterations;
    const std::int64_t cycles = method == Method::gmres ? (iterations + 29) / 30 : 1;
    EXPECT_EQ(products, (method == Method::bicgstab ? 2 : 1) * iterations + cycles + 2);
    EXPECT_EQ(preconditionings,
              products - (method == Method::gmres || method == Method::minres ? 2 : 3));
  }
}

TEST(Callbacks, MayFailOrThrow) {
  const Device device = test_device();
  for (const Method method : all_methods) {
    SCOPED_TRACE(method_name(method));
    const Matrix<double> A = banded_for<double>(method).on(device);
    const std::vector<double> ones(A.rows(), 1);
    const Array<double> b(device, ones);
    Array<double> x(device, ones);
    int left = 0;
    bool throws = false;
    const Operator<double> failing(A.rows(), [&](In<double> in, Out<double> out, void* /*stream*/) {
      if (--left == 0 && throws) throw std::logic_error("mine");
      multiply(device, A, in, out);
      return left != 0;
    });
    Solver solver(device, method, failing);
    for (const int calls : {1, 6}) {
      left = calls;
      const SolveReport report = solver.solve(b, x);
      EXPECT_EQ(report.reason, StopReason::callback_failed);
      EXPECT_EQ(std::isnan(report.residual), calls == 1);
      EXPECT_EQ(left, 0);
    }
    left = 4;
    throws = true;
    EXPECT_THROW(solver.solve(b, x), std::logic_error);
    EXPECT_EQ(x.to_host(), ones);
    EXPECT_TRUE(solver.solve(b, x, {.rtol = 1e-2}).converged());
  }
}

TEST(Callbacks, FlexibleGmresTakesAnInnerSolve) {
  const Device device = test_device();
  const TestMatrix<double> host = banded_for<double>(Method::gmres);
  const Matrix<double> A = host.on(device);
  Solver inner(device, Method::bicgstab, A, jacobi(device, A));
  const Preconditioner<double> M({A.rows(), [&](In<double> r, Out<double> z, void* /*stream*/) {
                                    inner.solve(r, z,
                                                {.max_iterations = 1, .start_from_zero = true});
                                    return true;
                                  }});
  const std::vector<double> b = Random(4).vector<double>(host.rows);
  const auto solve = [&](bool flexible) {
    return solve_with(device, Solver<double>(device, Method::gmres, A, M, {.flexible = flexible}),
                      b, {.rtol = 1e-10, .max_iterations = 16});
  };
  const Solved<double> solved = solve(true);
  EXPECT_EQ(solved.report.reason, StopReason::converged);
  EXPECT_LE(relative_residual(host, b, solved.x), 1.01e-10);
  EXPECT_FALSE(solve(false).report.converged());
}

}  // namespace
}  // namespace windrow::test

#include <cstring>

#include "factors/applied.hpp"

namespace windrow::test {
namespace {

template <class T>
TestMatrix<T> triangle_of(TestMatrix<T> A, Triangle triangle, Diagonal diagonal) {
  std::erase_if(A.entries, [&](const Triplet<T>& entry) {
    if (entry.row == entry.column) return diagonal == Diagonal::unit;
    return (entry.column > entry.row) != (triangle == Triangle::upper);
  });
  for (int row = 0; diagonal == Diagonal::unit && row < A.rows; ++row)
    A.entries.push_back({row, row, 1});
  return A;
}

TEST(TriangularSolve, SolvesWithEitherTriangleOfRandomMatrices) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    with_type_of_seed(seed, [&]<class T>() {
      Random random(seed);
      const Triangle triangle = random.one_in(2) ? Triangle::upper : Triangle::lower;
      const Diagonal diagonal = random.one_in(3) ? Diagonal::unit : Diagonal::stored;
      const TestMatrix<T> A = changed<T>(random_dominant<T>(random, random.between(1, 300)),
                                         [](int, int, T a) { return a / Real<T>{256}; });
      const std::vector<T> b = random.vector<T>(A.rows);
      const auto make = [&](const Device& device, const Matrix<T>& own) {
        return triangular(device, own, triangle, diagonal);
      };
      EXPECT_LT(relative_residual(triangle_of(A, triangle, diagonal), b,
                                  applied_everywhere(A, b, make).z),
                rounding<T>);
    });
  }
}

TEST(TriangularSolve, FollowsAChainAndADenseTriangle) {
  TestMatrix<double> chain = diagonal_matrix(std::vector<double>(600, 1));
  for (int row = 1; row < chain.rows; ++row) chain.entries.push_back({row, row - 1, -1});
  const auto lower = [](const Device& device, const Matrix<double>& A) {
    return triangular(device, A, Triangle::lower);
  };
  std::vector<double> counting(600);
  std::iota(counting.begin(), counting.end(), 1);
  EXPECT_EQ(applied_everywhere(chain, std::vector<double>(600, 1), lower).z, counting);

  counting.resize(150);
  EXPECT_EQ(
      applied_everywhere(dense(std::vector(150, std::vector<double>(150, 1))), counting, lower).z,
      std::vector<double>(150, 1));
}

TEST(TriangularSolve, TakesATransposeAndNewValues) {
  const Device device = test_device();
  Matrix<double> A = dense<double>({{2, 9}, {1, 4}}).on(device);
  EXPECT_EQ(applied<double>(device, triangular(device, transposed(A), Triangle::upper), {4, 8}),
            (std::vector<double>{1, 2}));
  Preconditioner<double> M = triangular(device, A, Triangle::lower);
  update_values(device, A, std::vector<double>{1, 9, 3, 0});
  M.refresh(A);
  EXPECT_EQ(M.singular_row(), 1);
  update_values(device, A, std::vector<double>{1, 9, 3, 2});
  M.refresh(A);
  EXPECT_EQ(applied<double>(device, M, {1, 7}), (std::vector<double>{1, 2}));
  const Matrix<double> other = diagonal_matrix<double>({1, 1}).on(device);
  expect_error([&] { M.refresh(other); }, invalid, {"another pattern"});
  EXPECT_EQ(applied<double>(device, M, {1, 7}), (std::vector<double>{1, 2}));
}

TEST(TriangularSolve, NeedsADiagonalUnlessItIsUnit) {
  const Device device = test_device();
  const Matrix<double> A = dense<double>({{1, 0}, {3, 0}}).on(device);
  const Preconditioner<double> M = triangular(device, A, Triangle::lower);
  expect_error(
      [&] {
        applied<double>(device, M, {1, 1});
      },
      ErrorCode::invalid_matrix, {"singular at row 1"});
  EXPECT_EQ(applied<double>(device, triangular(device, A, Triangle::lower, Diagonal::unit), {1, 5}),
            (std::vector<double>{1, 2}));
}

TEST(TriangularSolve, EndsOnANaNWithAllItsBitsSet) {
  for_each_type([]<class T>() {
    const Device device = test_device();
    const Matrix<T> A = dense<T>({{1, 0, 0}, {1, 1, 0}, {0, 0, 1}}).on(device);
    std::vector<T> b(3, 1);
    std::memset(static_cast<void*>(b.data()), 0xFF, sizeof(T));
    const std::vector<T> x =
        applied(device, triangular(device, A, Triangle::lower, Diagonal::unit), b);
    EXPECT_TRUE(std::isnan(std::real(x[1])));
    EXPECT_EQ(x[2], T{1});
  });
}

}  // namespace
}  // namespace windrow::test

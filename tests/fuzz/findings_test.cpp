// What the Matrix's fuzzer has found. The first two moved a null pointer, which only Clang's UBSan
// reports.

#include "encodings/oracle.hpp"

namespace windrow::test {
namespace {

TEST(FuzzerFindings, BlocksWithNoValues) {
  const std::vector<int> offsets(4, 0);
  const Matrix<double> A{test_device(), BsrView<double>{9, 6, {3, 2}, offsets}};
  EXPECT_TRUE(same_bits(product(A.device(), A, std::vector(6, 1.0), 9), std::vector(9, 0.0)));
}

TEST(FuzzerFindings, EmptyRowsAmongDiagonals) {
  // The last tile reaches beyond the matrix, and the rows from 281 on are empty.
  const auto given = as_type<double>(with_values(banded(300, 280, {-1, 0, 1}), Values::symmetric));
  const Matrix<double> A = from_csr(test_device({.tuning = "encodings=diagonals+mirrored"}), given);
  EXPECT_TRUE(uses(A, "diagonals"));
  expect_products(A, Oracle(given));
}

TEST(FuzzerFindings, ZeroedHermitianMatrixHasNoNegativeZeros) {
  Sample given = with_values(banded(600, 600, {-1, 0, 1}), Values::hermitian);
  Matrix A = from_csr(test_device({.tuning = "encodings=diagonals+mirrored"}), given);
  ASSERT_TRUE(uses(A, "diagonals, mirrored"));
  zero_values(A.device(), A);
  for (auto& entry : given.entries) entry.value = 0;
  expect_entries(A, given);
}

}  // namespace
}  // namespace windrow::test

// A Matrix whose symmetry is declared is the whole matrix, however much of it was given.

#include "encodings/oracle.hpp"
#include "support/counting_allocator.hpp"
#include "support/test_blocks.hpp"

namespace windrow::test {
namespace {

enum class Side { lower, upper, both };

/// The blocks of that height on the diagonal belong to either side.
template <class T>
TestMatrix<T> side_of(TestMatrix<T> A, Side side, int height = 1) {
  std::erase_if(A.entries, [&](const Triplet<T>& entry) {
    const int offset = entry.column / height - entry.row / height;
    return side == Side::lower ? offset > 0 : side == Side::upper && offset < 0;
  });
  return A;
}

/// With the entries of the upper triangle on both sides.
Sample made_symmetric(const Sample& A) {
  Sample whole = side_of(A, Side::upper);
  whole.rows = whole.cols = std::max(A.rows, A.cols);
  const Sample mirrored = whole.transposed(false);
  whole.entries.insert(whole.entries.end(), mirrored.entries.begin(), mirrored.entries.end());
  return whole.merged();
}

Values values_for(Symmetry symmetry) {
  return symmetry == Symmetry::hermitian ? Values::hermitian : Values::symmetric;
}

template <class T>
void expect_whole(const Matrix<T>& A, const TestMatrix<T>& whole) {
  EXPECT_EQ(A.entries(), std::ssize(whole.entries));
  expect_entries(A, whole);
  expect_products(A, Oracle(whole));
  expect_transposed_products(A, whole);
  EXPECT_EQ(A.statistics().transposed_bytes, 0);
}

template <class T>
TestMatrix<T> times(Real<T> factor, TestMatrix<T> A) {
  for (Triplet<T>& entry : A.entries) entry.value *= factor;
  return A;
}

TEST(DeclaredSymmetry, EitherTriangleOrBothGiveTheWholeMatrixThroughUpdatesAndCopies) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    Random random(seed);
    for_each_type([&]<class T>() {
      SCOPED_TRACE(seed);
      const Device device = test_device({.tuning = random.one_in(2) ? all_encodings : ""});
      const MatrixOptions options{random.one_in(2),
                                  random.one_in(2) ? Symmetry::symmetric : Symmetry::hermitian};
      const Sample pattern =
          made_symmetric(random.one_in(2) ? with_odd_rows(stencil(7, 7, 6)) : scattered(200, 60));
      const auto whole = as_type<T>(with_values(pattern, values_for(options.symmetry)));
      TestMatrix<T> given = side_of(whole, static_cast<Side>(seed % 3));
      const bool is_coo = random.one_in(2);
      if (is_coo) {
        // Two halves add up to exactly the whole.
        given = times<T>(0.5, given);
        const auto halves = given.entries;
        given.entries.insert(given.entries.begin(), halves.rbegin(), halves.rend());
      }
      const Matrix<T> A = is_coo ? Matrix<T>(device,
                                             CooView<T>{given.rows, given.cols, given.row_indices(),
                                                        given.columns(), given.values()},
                                             options)
                                 : from_csr(device, given, options);
      expect_whole(A, whole);
      Matrix<T> copy(device, Matrix<T>(Device::cpu(1), A));
      update_values(device, copy, times<T>(4, given).values());
      expect_whole(copy, times<T>(4, whole));
    });
  }
}

TEST(DeclaredSymmetry, ATriangleOfBlocksHasWholeBlocksOnItsDiagonal) {
  const Device device = test_device();
  Sample pattern = made_symmetric(scattered(61, 20));
  for (int row = 0; row < pattern.rows; ++row) pattern.entries.push_back({row, row, 1});
  pattern.entries.push_back({pattern.rows, pattern.rows, 1});  // The last block sticks out.
  ++pattern.rows;
  ++pattern.cols;
  const Sample whole =
      with_values(blocks_of(pattern.merged(), {3, 3}).entries().merged(), Values::hermitian);
  for (const Side side : {Side::lower, Side::upper, Side::both}) {
    for (const StorageOrder order : {StorageOrder::by_rows, StorageOrder::by_columns}) {
      const auto blocks = blocks_of(side_of(whole, side, 3), {3, 3, order});
      Matrix A(device, PlacedBlocks(device, blocks).view(), {.symmetry = Symmetry::hermitian});
      expect_whole(A, whole);
      const Sample doubled = times<ComplexDouble>(2, whole);
      update_values(device, A, blocks_of(side_of(doubled, side, 3), {3, 3, order}).values);
      expect_whole(A, doubled);
    }
  }
}

TEST(DeclaredSymmetry, KeepsAStencilMirroredThoughItsValuesChangeOften) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  const Sample pattern = stencil(11, 11, 10);
  // These are real, and would do for a mirror that does not conjugate.
  const auto first =
      as_type<ComplexDouble>(as_type<double>(with_values(pattern, Values::symmetric)));
  Matrix A = from_csr(device, side_of(first, Side::lower), {true, Symmetry::hermitian});
  EXPECT_TRUE(uses(A, "[diagonals, mirrored]"));
  const Sample second = with_values(pattern, Values::hermitian);
  const Array<ComplexDouble> values(device, side_of(second, Side::lower).values());
  const int before = allocator->allocations;
  update_values(device, A, values);
  EXPECT_EQ(allocator->allocations, before);
  EXPECT_TRUE(uses(A, "[diagonals, mirrored]"));
  expect_whole(A, second);
}

TEST(DeclaredSymmetry, TheUpperTriangleIsReadAndAHermitianDiagonalIsReal) {
  const double rounded = 2 + 0x1p-50;
  const Sample given{2, 2, {{0, 0, {1, 1e-16}}, {0, 1, {2, 3}}, {1, 0, {rounded, -3}}}};
  expect_whole(from_csr(test_device(), given, {.symmetry = Symmetry::hermitian}),
               Sample{2, 2, {{0, 0, 1}, {0, 1, {2, 3}}, {1, 0, {2, -3}}}});
}

TEST(DeclaredSymmetry, ThatIsFalseIsRefused) {
  const Device device = test_device();
  const MatrixOptions symmetric{.symmetry = Symmetry::symmetric};
  const auto refused = [&](const Sample& A, const MatrixOptions& options, ErrorCode code,
                           const char* cause) {
    expect_error([&] { from_csr(device, A, options); }, code, {cause});
  };
  refused({2, 3, {}}, symmetric, invalid, "must be square");
  refused({2, 2, {}}, {.symmetry = static_cast<Symmetry>(3)}, invalid, "the symmetry is 3");
  refused({3, 3, {{0, 1, 1}, {2, 1, 1}}}, symmetric, ErrorCode::invalid_matrix,
          "an entry at (0, 1) and none at (1, 0)");
  const Sample hermitian{3, 3, {{1, 2, {1, 1}}, {2, 1, {1, -1}}}};
  refused(hermitian, symmetric, ErrorCode::invalid_matrix, "row 2 differs from column 2");
  refused({3, 3, {{1, 2, {1, 1}}, {2, 1, {1, 1}}}}, {.symmetry = Symmetry::hermitian},
          ErrorCode::invalid_matrix, "the conjugate of column 2");

  Matrix A = from_csr(device, hermitian, {.symmetry = Symmetry::hermitian});
  expect_error(
      [&] {
        update_values(device, A, std::vector<ComplexDouble>{1, 2});
      },
      ErrorCode::invalid_matrix, {"update_values", "declared Hermitian"});
  expect_whole(A, hermitian);
}

}  // namespace
}  // namespace windrow::test

// Changing, copying and reading back a Matrix.

#include "conformance/subject.hpp"
#include "support/counting_allocator.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

template <class T>
void expect_holds(const Device& device, const Matrix<T>& A, const TestMatrix<T>& given) {
  Random random(99);
  const auto x = random.vector<T>(given.cols);
  const auto w = random.vector<T>(given.rows);
  EXPECT_TRUE(same_bits(product(device, A, x, given.rows), exact_product(given, x)));
  EXPECT_TRUE(same_bits(product(device, conjugate_transposed(A), w, given.cols),
                        exact_product(given.transposed(true), w)));
}

template <class T>
void redraw(Random& random, TestMatrix<T>& A) {
  for (auto& entry : A.entries) entry.value = random.number<T>();
}

TEST(Matrix, TakesUpdatesInTheOrderFirstGiven) {
  const Device device = test_device();
  Random random(30);
  for_each_type([&]<class T>() {
    const auto sorted = mixed_matrix<T>(random);
    auto reversed = sorted;
    std::reverse(reversed.entries.begin(), reversed.entries.end());
    for (TestMatrix<T> given : {sorted, reversed, random.disordered(sorted)}) {
      for (const bool as_csr : {false, true}) {
        if (as_csr) given = given.by_rows();
        Matrix<T> A = as_csr ? Matrix<T>(device, CsrView<T>{given.rows, given.cols, given.offsets(),
                                                            given.columns(), given.values()})
                             : given.on(device);
        redraw(random, given);
        update_values(device, A, given.values());
        expect_holds(device, A, given);
        // By now the transposed layout is built, and must be refreshed.
        redraw(random, given);
        update_values(device, A, Placed<T>(device, given.values(), true));
        expect_holds(device, A, given);
      }
    }
  });
}

TEST(Matrix, ASumThatUnderflowsToMinusZeroIsPlusZero) {
  const Device device = test_device();
  const TestMatrix<double> A{2, 2, {{0, 0, -1e-200}, {1, 0, -1e-200}, {1, 1, -1e-200}}};
  EXPECT_TRUE(same_bits(product(device, A.on(device), std::vector{1e-200, 1e-200}, 2), {0.0, 0.0}));
}

TEST(Matrix, AFailedUpdateKeepsTheOldValues) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  const TestMatrix<double> given{1, 2, {{0, 1, 1}, {0, 0, 2}, {0, 1, 3}}};
  Matrix<double> A = given.on(device);
  expect_error([&] { update_values(device, A, std::vector<double>(2)); },
               ErrorCode::invalid_argument, {"values has 2 elements, but needs 3"});
  expect_error(
      [&] {
        update_values(device, A, {nullptr, 3, Memory::host});
      },
      ErrorCode::invalid_argument, {"values is null"});
  if (on_gpu()) {
    allocator->failing_allocation = allocator->allocations;
    expect_error([&] { update_values(device, A, std::vector<double>(3)); },
                 ErrorCode::out_of_memory, {"24 bytes"});
  }
  expect_holds(device, A, given);
}

TEST(Matrix, ZeroedKeepsItsPattern) {
  const Device device = test_device();
  Random random(31);
  auto given = mixed_matrix<float>(random);
  Matrix<float> A = given.on(device);
  prepare(device, transposed(A));
  zero_values(device, A);
  EXPECT_EQ(A.entries(), std::ssize(given.entries));
  auto zeros = given;
  for (auto& entry : zeros.entries) entry.value = 0;
  expect_holds(device, A, zeros);
  update_values(device, A, given.values());
  expect_holds(device, A, given);
}

TEST(Matrix, ConvertsBackToSortedCsr) {
  const Device device = test_device();
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    for_each_type([&]<class T>() {
      const auto given = random.disordered(random.matrix_of_shape<T>(seed));
      const auto expected = given.merged();
      const CsrArrays<T> csr = to_csr(device, given.on(device));
      EXPECT_EQ(csr.rows, given.rows);
      EXPECT_EQ(csr.cols, given.cols);
      EXPECT_EQ(csr.offsets.to_host(), expected.offsets());
      EXPECT_EQ(to_csr<std::int64_t>(device, given.on(device)).offsets.to_host(),
                expected.template offsets<std::int64_t>());
      EXPECT_EQ(csr.columns.to_host(), expected.columns());
      EXPECT_TRUE(same_bits(csr.values.to_host(), expected.values()));
    });
  }
}

TEST(Matrix, CopiesAreIndependentOnAnyDevice) {
  const Device device = test_device();
  const Device cpu = Device::cpu(2);
  Random random(32);
  using T = std::complex<double>;
  const auto given = random.disordered(mixed_matrix<T>(random));
  const Matrix<T> original = given.on(device);
  Matrix<T> assigned = TestMatrix<T>{1, 1, {}}.on(device);
  assigned = original;
  Matrix<T> copy = original;
  Matrix<T> on_cpu(cpu, original);
  Matrix<T> back(device, on_cpu);

  for (Matrix<T>* A : {&assigned, &copy, &on_cpu, &back}) {
    expect_holds(A->device(), *A, given);
    auto changed = given;
    redraw(random, changed);
    update_values(A->device(), *A, changed.values());
    expect_holds(A->device(), *A, changed);
  }
  expect_holds(device, original, given);
}

TEST(Matrix, KeepsItsDeviceAliveAndSaysWhenItWasMovedFrom) {
  const TestMatrix<double> given{1, 1, {{0, 0, 2}}};
  Matrix<double> A = given.on(test_device());
  const Matrix<double> B = std::move(A);
  expect_holds(B.device(), B, given);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  expect_error([&] { A.rows(); }, ErrorCode::invalid_argument, {"moved from"});
}

TEST(Matrix, EachAllocationMayFailWithoutALeak) {
  Random random(33);
  const auto given = random.disordered(mixed_matrix<double>(random, 700));
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  const auto work = [&] {
    const Matrix<double> A = given.on(device);
    prepare(device, transposed(A));
  };
  work();
  const int allocations = allocator->allocations;
  for (int failing = 0; failing < allocations; ++failing) {
    device.release_scratch();
    ASSERT_EQ(allocator->bytes_in_use(), 0);
    allocator->failing_allocation = allocator->allocations + failing;
    expect_error(work, ErrorCode::out_of_memory, {"asked for"});
  }
  expect_holds(device, given.on(device), given);
}

}  // namespace
}  // namespace windrow::test

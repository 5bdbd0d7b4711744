// Streams, graphs and shared memory: the promises that only a GPU has.

#include "conformance/subject.hpp"
#include "encodings/samples.hpp"
#include "support/expect.hpp"
#include "support/gpu_api.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Vector = std::vector<double>;

TEST_P(GpuConformance, AGraphOutlivesTheGrowthAndReleaseOfScratch) {
  const auto stream = make_stream();
  const Device own = test_device({.stream = stream.get(), .tuning = GetParam().tuning});
  EXPECT_EQ(own.stream(), stream.get());
  Random random(20);
  const auto A = mixed_matrix<double>(random, 5000);
  const auto host_x = random.vector<double>(A.cols);
  const Subject<double> matrix = make_subject(own, GetParam(), A);
  Array<double> x(own, A.cols);
  Array<double> y(own, A.rows);
  Array<double> alpha(own, 1);
  const auto call = [&] { matrix.multiply(own, device_scalar(alpha.data()), x, 0, y); };
  call();
  const auto replay = capture(stream.get(), call);

  const auto larger = mixed_matrix<double>(random, 15'000);
  make_subject(own, GetParam(), larger).multiply(own, 1, Array<double>(own, larger.cols), 0, y);
  own.release_scratch();
  const Array<double> bystander(own, Vector(500, 1.0));

  // The graph reads its operands when it runs, not when it was recorded.
  x.copy_from(host_x);
  for (const double value : {2.0, -0.5}) {
    alpha.copy_from(Vector{value});
    replay();
    EXPECT_TRUE(accurate(y.to_host(), value, A, host_x, 0.0, {}));
  }
  EXPECT_EQ(bystander.to_host(), Vector(500, 1.0));
}

TEST_P(GpuConformance, AColdCallDuringCaptureWorksOrSaysHowToPrepare) {
  Random random(21);
  const auto A = mixed_matrix<double>(random, 5000);
  const auto host_x = random.vector<double>(A.cols);
  const Subject<double> matrix = subject(A);
  const Device cold = test_device({.tuning = GetParam().tuning});
  const Array<double> x(cold, host_x);
  Array<double> y(cold, A.rows);
  const auto call = [&] { matrix.multiply(cold, 1, x, 0, y); };

  bool refused = false;
  auto replay = capture(cold.stream(), [&] {
    try {
      call();
    } catch (const Error& error) {
      refused = true;
      expect_error([&] { throw error; }, ErrorCode::not_prepared, {"prepare", "same call once"});
    }
  });
  if (refused) {
    call();
    y.copy_from(Vector(A.rows));
    replay = capture(cold.stream(), call);
  }
  replay();
  EXPECT_TRUE(accurate(y.to_host(), 1.0, A, host_x, 0.0, {}));
}

TEST_P(GpuConformance, MemoryTaggedBothIsUsedInPlace) {
  const auto pinned = allocate_pinned(4 * sizeof(double));
  auto* numbers = static_cast<double*>(pinned.get());
  std::copy_n(Vector{10, 1, 5, 2}.begin(), 4, numbers);
  const Subject<double> A = subject<double>({1, 2, {{0, 0, 2}, {0, 1, 4}}});
  A.multiply(device, {numbers + 3, Memory::both}, {numbers, 2, Memory::both}, 1,
             {numbers + 2, 1, Memory::both});
  device.synchronize();
  EXPECT_EQ(numbers[2], 53);
}

TEST_P(GpuConformance, ACoefficientOnTheGpuMayNotBeInTheOutput) {
  const Subject<double> A = subject<double>({2, 1, {{0, 0, 2}}});
  const Array<double> x(device, {1});
  Array<double> y(device, {3, 4});
  expect_error([&] { A.multiply(device, scalar_at(y, 1), x, 1, y); }, invalid,
               {"y overlaps alpha"});
  expect_error([&] { A.multiply(device, 1, x, scalar_at(y, 1), y); }, invalid, {"y overlaps beta"});
  EXPECT_EQ(y.to_host(), (Vector{3, 4}));
}

TEST(GpuDevice, ACallLeavesTheCurrentGpuAsItWas) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const auto open = test_device().kind() == DeviceKind::cuda ? Device::cuda : Device::hip;
  if (Device::count(test_device().kind()) < 2) GTEST_SKIP() << "there is only one GPU";
  const Device device = open(1, {}, {});
  const TestMatrix<double> given{1, 1, {{0, 0, 2}}};
  EXPECT_EQ(product(device, given.on(device), Vector{3}, 1), Vector{6});
  EXPECT_EQ(current_gpu(), 0);
}

TEST(GpuMatrix, PreparedProductsAndUpdatesAreCaptured) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const Device device = test_device();
  Random random(22);
  auto given = random.disordered(mixed_matrix<double>(random).transposed(false));
  Matrix<double> A = given.on(device);
  const auto host_x = random.vector<double>(given.rows);
  const Array<double> x(device, host_x);
  Array<double> y(device, given.cols);
  Array<double> values(device, std::ssize(given.entries));

  prepare(device, transposed(A));
  const auto replay = capture(device.stream(), [&] {
    expect_error([&] { update_values(device, A, given.values()); }, ErrorCode::not_prepared,
                 {"from the host"});
    expect_error([&] { given.on(device); }, ErrorCode::not_prepared, {"build a Matrix"});
    update_values(device, A, values);
    multiply(device, transposed(A), x, y);
  });
  for (auto& entry : given.entries) entry.value = random.number<double>();
  values.copy_from(given.values());
  replay();
  EXPECT_TRUE(same_bits(y.to_host(), exact_product(given.transposed(false), host_x)));
}

TEST(GpuMatrix, AnUpdateCapturedBeforeTheTransposeExistsCannotLeaveItStale) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const Device device = test_device();
  Matrix<double> A = TestMatrix<double>{1, 1, {{0, 0, 2}}}.on(device);
  const Array<double> values(device, Vector{5});
  const auto update = [&] { update_values(device, A, values); };
  capture(device.stream(), update);
  expect_error([&] { product(device, transposed(A), Vector{1}, 1); }, ErrorCode::not_prepared,
               {"capture the update again"});
  prepare(device, transposed(A));
  capture(device.stream(), update)();
  EXPECT_EQ(product(device, transposed(A), Vector{1}, 1), Vector{5});
}

TEST(GpuMatrix, WhoseValuesChangeOftenKeepsItsGraphsValid) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const Device device = test_device({.tuning = all_encodings});
  const auto holding = [pattern = with_odd_rows(stencil(9, 9, 8))](Values kind) {
    return as_type<double>(with_values(pattern, kind));
  };
  Matrix A = from_csr(device, holding(Values::constant), {.values_change_often = true});
  const Vector host_x = Random(24).vector<double>(A.rows());
  const Array<double> x(device, host_x);
  Array<double> y(device, A.rows());
  Array<double> z(device, A.rows());
  Array<double> values(device, A.entries());
  prepare(device, transposed(A));
  const auto products = capture(device.stream(), [&] {
    multiply(device, A, x, y);
    multiply(device, transposed(A), x, z);
  });
  const std::function<void()> update = [&] { update_values(device, A, values); };

  for (const auto& [kind, change] :
       {std::pair{Values::random, update}, {Values::symmetric, capture(device.stream(), update)}}) {
    const TestMatrix<double> given = holding(kind);
    values.copy_from(given.values());
    change();
    products();
    EXPECT_TRUE(same_bits(y.to_host(), exact_product(given, host_x)));
    EXPECT_TRUE(same_bits(z.to_host(), exact_product(given.transposed(false), host_x)));
  }
}

TEST(GpuMatrix, WhoseSymmetryIsDeclaredHasItsUpdateCaptured) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const Device device = test_device({.tuning = all_encodings});
  const auto given = as_type<double>(with_values(stencil(7, 7, 7), Values::symmetric));
  Matrix A = from_csr(device, as_type<double>(stencil(7, 7, 7)), {true, Symmetry::symmetric});
  EXPECT_TRUE(uses(A, "mirrored"));
  const Vector host_x = Random(25).vector<double>(given.rows);
  const Array<double> x(device, host_x);
  Array<double> y(device, A.rows());
  const Array<double> values(device, given.values());
  capture(device.stream(), [&] {
    update_values(device, A, values);
    multiply(device, transposed(A), x, y);
  })();
  EXPECT_TRUE(same_bits(y.to_host(), exact_product(given, host_x)));
}

TEST(GpuMatrix, ThatReliesOnItsValuesIsCapturedButItsUpdateIsNot) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const auto given = as_type<double>(with_values(stencil(7, 7, 7), Values::symmetric));
  const Vector host_x = Random(25).vector<double>(given.rows);
  // The first is mirrored. The second has plain values, but serves as its own transpose.
  for (const bool is_plain : {false, true}) {
    const Device device = test_device({.tuning = is_plain ? "encodings=none" : all_encodings});
    Matrix A = from_csr(device, given);
    if (is_plain) prepare(device, transposed(A));
    const Array<double> x(device, host_x);
    Array<double> y(device, A.rows());
    const Array<double> zeros(device, A.entries());
    capture(device.stream(), [&] {
      expect_error([&] { update_values(device, A, zeros); }, ErrorCode::not_prepared,
                   {"values_change_often"});
      expect_error([&] { encodings(device, A); }, ErrorCode::not_prepared, {"list the encodings"});
      multiply(device, A, x, y);
    })();
    EXPECT_TRUE(same_bits(y.to_host(), exact_product(given, host_x)));
  }
}

TEST(GpuDevice, CountersIgnoreACaptureAndTheCheckOfNumericsRefusesOne) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const Device counting = test_device({.counters = true});
  const Device strict = test_device({.stream = counting.stream(), .check_numerics = true});
  const Matrix<double> A = TestMatrix<double>{1, 1, {{0, 0, 2}}}.on(counting);
  const Array<double> x(counting, Vector{3});
  Array<double> y(counting, 1);
  counting.reset_counters();
  capture(counting.stream(), [&] {
    multiply(counting, A, x, y);
    expect_error([&] { multiply(strict, A, x, y); }, ErrorCode::not_prepared, {"check_numerics"});
  })();
  EXPECT_EQ(counting.counters().calls, 0);
  EXPECT_EQ(y.to_host(), Vector{6});
}

TEST(GpuMatrix, RunsOnTheDefaultStream) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const Device device = test_device({.stream = nullptr});
  EXPECT_EQ(device.stream(), nullptr);
  Random random(23);
  const auto given = mixed_matrix<double>(random);
  const auto x = random.vector<double>(given.cols);
  EXPECT_TRUE(same_bits(product(device, given.on(device), x, given.rows), exact_product(given, x)));
}

TEST(GpuMatrix, IsRefusedByTheCpuAndTheReverse) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  const TestMatrix<double> given{1, 1, {{0, 0, 2}}};
  const Device gpu = test_device();
  const Device cpu = Device::cpu();
  expect_error([&] { product(cpu, given.on(gpu), Vector{1}, 1); }, ErrorCode::wrong_memory,
               {"Matrix(device, A)"});
  expect_error([&] { product(gpu, given.on(cpu), Vector{1}, 1); }, ErrorCode::wrong_memory,
               {"the Matrix is on cpu"});
}

}  // namespace
}  // namespace windrow::test

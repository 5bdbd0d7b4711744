// Sizes at which 16- and 32-bit counts overflow. Values are small integers, so results are exact.

#include "packed/test_packed.hpp"

namespace windrow::test {
namespace {

template <class T>
std::vector<T> small_integers(Random& random, std::int64_t size) {
  std::vector<T> numbers(size);
  for (T& number : numbers) {
    number = static_cast<Real<T>>(random.between(-3, 3));
    if constexpr (is_complex<T>) number.imag(static_cast<Real<T>>(random.between(-3, 3)));
  }
  return numbers;
}

/// Checks some hundreds of rows, the first and the last among them.
template <class T>
void expect_exact(std::int64_t count, std::int64_t n, const char* tuning = "") {
  SCOPED_TRACE(testing::Message() << count << " of order " << n);
  const Device device = test_device({.tuning = tuning});
  Random random(1);
  const std::int64_t each = n * (n + 1) / 2;
  const auto period = small_integers<T>(random, 1'000'003);
  const Array<T> placed(device, period);
  Array<T> values(device, count * each, uninitialized);
  for (std::int64_t first = 0; first < values.size(); first += placed.size()) {
    const std::int64_t size = std::min(placed.size(), values.size() - first);
    copy(device, {placed.data(), size, device.memory()},
         VectorView<T>(values.data() + first, size, device.memory()));
  }
  std::vector<const T*> starts;
  starts.reserve(count);
  for (std::int64_t problem = 0; problem < count; ++problem)
    starts.push_back(values.data() + problem * each);
  const Array<const T*> pointers(device, starts);
  const auto x = small_integers<T>(random, count * n);

  for (const bool upper : {true, false}) {
    Array<T> y(device, std::vector<T>(count * n, nan<T>));
    const PackedBatch<T> A{
        count, n, upper ? Triangle::upper : Triangle::lower,
        upper ? pointer_batch(pointers) : strided_batch(std::as_const(values), each)};
    multiply(device, 1, A, strided_batch(Array<T>(device, x), n), 0, strided_batch(y, n));
    const std::vector<T> result = y.to_host();
    EXPECT_TRUE(std::all_of(result.begin(), result.end(),
                            [](T sum) { return std::isfinite(std::real(sum)); }));

    const auto stored = [&](std::int64_t problem, std::int64_t i, std::int64_t j) {
      const std::int64_t column = upper ? j * (j + 1) / 2 : j * (2 * n - j - 1) / 2;
      return period[(problem * each + column + i) % placed.size()];
    };
    constexpr int samples = 307;
    for (int sample = 0; sample <= samples; ++sample) {
      const std::int64_t row = (count * n - 1) * sample / samples;
      const std::int64_t problem = row / n;
      const std::int64_t i = row % n;
      T sum = std::real(stored(problem, i, i)) * x[row];
      for (std::int64_t j = 0; j < n; ++j) {
        if (j == i) continue;
        sum += ((i < j) == upper ? stored(problem, i, j) : conjugate(stored(problem, j, i))) *
               x[problem * n + j];
      }
      ASSERT_EQ(result[row], sum) << "row " << row << (upper ? ", upper" : ", lower");
    }
    if (count == 1) {
      EXPECT_LT(device.memory_usage().scratch_bytes, 0.03 * sizeof(T) * each);
    }
  }
}

TEST(LargePacked, ABatchOf100000) {
  for_each_type([]<class T>() {
    expect_exact<T>(100'000, 5);
    expect_exact<T>(100'000, 20, "staged=1,row_wise=1,band=16");
  });
}

// It takes 5 GB.
TEST(LargePacked, Order50000InFloat) { expect_exact<float>(1, 50'000); }

// They take up to 20 GB.
TEST(GpuLargePacked, Order50000InEveryOtherTypeAndMoreThan2To32Values) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  expect_exact<double>(1, 50'000);
  expect_exact<std::complex<float>>(1, 50'000);
  expect_exact<std::complex<double>>(1, 50'000);
  expect_exact<float>(1, 93'000);
  expect_exact<float>(100'000, 300);
}

}  // namespace
}  // namespace windrow::test

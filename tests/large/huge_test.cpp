// More than 2^31 entries in a matrix, and elements in a vector. The numbers are small integers, so
// every result is exact. The same tests also run small, where any machine can check them.

#include <unistd.h>

#include <future>
#include <numeric>
#include <thread>

#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Floats = std::vector<float>;

template <class Job>
void in_parallel(std::int64_t count, const Job& job) {
  const std::int64_t threads = std::max(1U, std::thread::hardware_concurrency());
  std::vector<std::future<void>> shares;
  shares.reserve(threads);
  for (std::int64_t t = 0; t < threads; ++t) {
    shares.push_back(std::async(std::launch::async, [&, t] {
      for (std::int64_t i = count * t / threads; i < count * (t + 1) / threads; ++i) job(i);
    }));
  }
}

/// From -reach to reach, with no period that a wrapped index could hide behind.
float scrambled(std::int64_t key, int reach) {
  std::uint64_t bits = static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9;
  return static_cast<float>(static_cast<int>((bits >> 40) % (2 * reach + 1)) - reach);
}

/// Unlike a std::vector, it is first touched by all threads.
template <class T, class Element>
Array<T> host_array(std::int64_t size, const Element& element) {
  Array<T> array(Device::cpu(), size, uninitialized);
  in_parallel(size, [&, first = array.data()](std::int64_t i) { first[i] = element(i); });
  return array;
}

Floats scrambled_vector(std::int64_t size) {
  return host_array<float>(size, [](std::int64_t i) { return scrambled(i, 3); }).to_host();
}

/// Square CSR on the host. Its values are symmetric wherever its pattern is.
struct HugeCsr {
  template <class Length, class Column>
  HugeCsr(std::int64_t order, const Length& length, const Column& column) : rows(order) {
    for (std::int64_t row = 0; row < rows; ++row) offsets.push_back(offsets.back() + length(row));
    columns = {Device::cpu(), offsets.back(), uninitialized};
    values = {Device::cpu(), offsets.back(), uninitialized};
    for_each_entry([&](std::int64_t row, std::int64_t at) {
      const std::int64_t j = column(row, at - offsets[row]);
      columns.data()[at] = static_cast<int>(j);
      values.data()[at] = scrambled(std::min(row, j) * rows + std::max(row, j), 1000);
    });
  }

  template <class Job>
  void for_each_entry(const Job& job) const {
    in_parallel(rows, [&](std::int64_t row) {
      for (std::int64_t at = offsets[row]; at < offsets[row + 1]; ++at) job(row, at);
    });
  }

  Floats times(const Floats& x) const {
    Floats y(rows);
    for_each_entry([&](std::int64_t row, std::int64_t at) {
      y[row] += values.data()[at] * x[columns.data()[at]];
    });
    return y;
  }

  CsrView<float> view() const { return {rows, rows, offsets, columns, values}; }
  CsrArrays<float, std::int64_t> on(const Device& device) const {
    return {rows, rows, {device, offsets}, {device, columns}, {device, values}};
  }

  std::int64_t rows;
  std::vector<std::int64_t> offsets{0};
  Array<int> columns;
  Array<float> values;
};

HugeCsr band_of(std::int64_t entries) {
  constexpr std::int64_t reach = 13;
  const std::int64_t rows = entries / (2 * reach + 1) + reach;
  const auto first = [=](std::int64_t row) { return std::max<std::int64_t>(row - reach, 0); };
  return {rows, [=](std::int64_t row) { return std::min(row + reach + 1, rows) - first(row); },
          [=](std::int64_t row, std::int64_t k) { return first(row) + k; }};
}

/// Rows of 70 to 130 entries, and now and then one of 3,000, at uneven distances.
HugeCsr scatter_of(std::int64_t entries) {
  const std::int64_t rows = entries / 100;
  const auto length = [](std::int64_t row) {
    return row % 1000 == 7 ? 3000 : 100 + static_cast<std::int64_t>(scrambled(row, 30));
  };
  return {rows, length, [=](std::int64_t row, std::int64_t k) {
            const auto jitter = static_cast<std::int64_t>(scrambled(row * 4096 + k, 1));
            return std::min(row, rows - 9003) + 3 * k + 1 + jitter;
          }};
}

/// The parameter is the least number of entries or elements.
class Size : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override {
    // A GPU and its host each hold about half of what a CPU does.
    const std::int64_t bytes = GetParam() * (on_gpu() ? 32 : 48);
    if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < bytes)
      GTEST_SKIP() << "the host has less than " << bytes << " bytes";
    try {
      const Array<char> room(device, bytes, uninitialized);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }

  template <class Kind>
  void expect_product(const Kind& A, const Floats& x, const Floats& expected) const {
    EXPECT_TRUE(same_bits(product(device, A, x, static_cast<int>(expected.size())), expected));
  }

  const Device device = test_device();
};

TEST_P(Size, OfAMatrixOfDiagonals) {
  HugeCsr given = band_of(GetParam());
  const Floats x = scrambled_vector(given.rows);
  Matrix A(device, given.view());
  EXPECT_GE(A.entries(), GetParam());
  EXPECT_LT(A.statistics().bytes_per_entry, 4.5);
  const Floats expected = given.times(x);
  expect_product(A, x, expected);
  expect_product(transposed(A), x, expected);

  const Matrix<float> copied(device, A);
  expect_product(copied, x, expected);
}

TEST_P(Size, OfAnUpdateThatEndsTheSymmetry) {
  HugeCsr given = band_of(GetParam());
  const Floats x = scrambled_vector(given.rows);
  Matrix A(device, given.view());
  in_parallel(given.values.size(), [&](auto at) { given.values.data()[at] = scrambled(at, 1000); });
  update_values(device, A, given.values);
  expect_product(A, x, given.times(x));
}

TEST_P(Size, OfAMatrixOfSlicesAndPieces) {
  HugeCsr given = scatter_of(GetParam());
  const Floats x = scrambled_vector(given.rows);
  for (const char* tuning : {"", "encodings=none"}) {
    Matrix A(test_device({.tuning = tuning}), given.view());
    EXPECT_GE(A.entries(), GetParam());
    expect_product(A, x, given.times(x));
    in_parallel(given.values.size(), [&](auto at) { given.values.data()[at] *= -1; });
    update_values(device, A, given.values);
    const Floats expected = given.times(x);
    expect_product(A, x, expected);
    device.release_scratch();
    const auto csr = to_csr<std::int64_t>(device, A);
    expect_product(csr.view(), x, expected);
    if (A.entries() > INT32_MAX) expect_error([&] { to_csr(device, A); }, invalid, {"32"});
  }
}

TEST_P(Size, OfViews) {
  const HugeCsr given = scatter_of(GetParam());
  const Floats x = scrambled_vector(given.rows);
  const Floats expected = given.times(x);
  const auto csr = given.on(device);
  validate(device, csr.view());
  expect_product(csr.view(), x, expected);
  expect_product(BsrView{csr.rows, csr.cols, {1, 1}, csr.offsets, csr.columns, csr.values}, x,
                 expected);

  const auto sell = to_sell<std::int64_t>(device, csr.view(), {.slice_height = 8});
  SellView<float> view = sell.view();
  expect_product(view, x, expected);
  EXPECT_EQ(inspect(device, view).entries, given.values.size());
  expect_product(view, x, expected);
}

TEST_P(Size, OfBlocks) {
  constexpr BlockShape shape{3, 2};
  const HugeCsr places = scatter_of(std::max<std::int64_t>(GetParam() / 6, 1'000'000));
  const auto values = host_array<float>(6 * places.columns.size(),
                                        [](std::int64_t at) { return scrambled(at, 500); });
  ASSERT_GE(values.size(), GetParam());
  const Floats x = scrambled_vector(2 * places.rows);
  Floats expected(3 * places.rows);
  places.for_each_entry([&](std::int64_t row, std::int64_t at) {
    for (int k = 0; k < 6; ++k)
      expected[3 * row + k / 2] +=
          values.data()[6 * at + k] * x[2 * places.columns.data()[at] + k % 2];
  });

  const Array offsets(device, places.offsets);
  const Array columns(device, places.columns);
  const Array placed(device, values);
  const BsrView view{3 * places.rows, 2 * places.rows, shape, offsets, columns, placed};
  expect_product(view, x, expected);
  expect_product(Matrix(device, view), x, expected);
}

TEST_P(Size, OfVectors) {
  const std::int64_t n = 2 * GetParam();
  // So few are not zero that the sums stay exact. The last is one of them.
  const auto element = [=](std::int64_t i) {
    return (n - 1 - i) % 1021 == 0 ? scrambled(i, 1) + 2 : 0;
  };
  double sum = 0;
  double squares = 0;
  for (std::int64_t i = n - 1; i >= 0; i -= 1021) {
    sum += element(i);
    squares += element(i) * element(i);
  }
  const Array x(device, host_array<float>(n, element));
  Array<float> ones(device, n, uninitialized);
  fill(device, 1, ones);
  Floats sums(2);
  dot_multi(device, x, {ones, x}, sums);
  EXPECT_EQ(sums[0], sum);
  EXPECT_NEAR(sums[1], squares, 1e-6 * squares);
  EXPECT_NEAR(norm(device, x), std::sqrt(squares), 1e-6 * std::sqrt(squares));
  wrms_norms(device, Inputs<float>{ones}, {ones}, x, host_view(sums.data(), 1));
  EXPECT_NEAR(sums[0], std::sqrt(1.0 / 1021), 1e-5);

  linear_combination(device, {2, -3}, {ones, x}, ones);
  Array<float> result(Device::cpu(), n, uninitialized);
  ones.copy_to(result);
  std::atomic<std::int64_t> wrong = 0;
  in_parallel(n, [&](std::int64_t i) {
    if (result.data()[i] != 2 - 3 * element(i)) ++wrong;
  });
  EXPECT_EQ(wrong, 0);
}

INSTANTIATE_TEST_SUITE_P(Small, Size, testing::Values(5'000'000));
INSTANTIATE_TEST_SUITE_P(Huge, Size, testing::Values((1LL << 31) + (1 << 24)));

}  // namespace
}  // namespace windrow::test

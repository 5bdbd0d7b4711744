// Every device, processor and compiler gives the bits that were recorded on x86-64. Other tests
// show that those are right. A release that changes an order of summation records them again.

#include <array>
#include <bit>
#include <cstdint>

#include "encodings/samples.hpp"

namespace windrow::test {
namespace {
namespace recorded {

/// For float, double, complex float and complex double.
using Checksums = std::array<std::uint64_t, 4>;

constexpr Checksums products{0x5e7d8aa5390257af, 0x0e905151132c1710, 0xb939d42272316322,
                             0xf17afb6e4323db5a};
constexpr Checksums transposed_products{0x86d900fa265c3579, 0x4480df8ec5d65dd8, 0xeb9b7558e01c90eb,
                                        0x2fbaec07930509d4};
constexpr Checksums maps{0xf4a8ac51c3988904, 0xa82376c4108d15c3, 0xf8da46a6c391f84d,
                         0xd89f00755657c8de};
constexpr Checksums reductions{0x8490bd97948c255f, 0xd16c715c78c43dc2, 0x5ae530e88ec67892,
                               0xd3bd58badcf1a585};
constexpr Checksums solves{0xf3efeb7c6a00ee5e, 0x0e3a3ce2b7bbf585, 0x6a692ed41c76c175,
                           0x706b13d04768402b};

constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits + 1) * 0x9e37'79b9'7f4a'7c15;
  bits = (bits ^ bits >> 29) * 0xbf58'476d'1ce4'e5b9;
  return bits ^ bits >> 32;
}

class Checksum {
 public:
  template <class T>
  void add(const std::vector<T>& numbers) {
    for (const T number : numbers) {
      for (const double part : {std::real(number), std::imag(number)}) {
        ASSERT_TRUE(std::isfinite(part));
        value_ = mix(value_ ^ std::bit_cast<std::uint64_t>(part));
      }
    }
  }

  template <class T>
  void expect_recorded(const Checksums& checksums) const {
    const int type = 2 * is_complex<T> + std::is_same_v<Real<T>, double>;
    EXPECT_EQ(value_, checksums.at(type)) << "It is 0x" << std::hex << value_;
  }

 private:
  std::uint64_t value_ = 0;
};

/// A whole number of so many bits over a power of two, so nothing is rounded. It is within ±1.
template <class T>
T number(std::uint64_t key, int bits = std::numeric_limits<Real<T>>::digits) {
  if constexpr (is_complex<T>) {
    return {number<Real<T>>(key, bits), number<Real<T>>(~key, bits)};
  } else {
    const std::int64_t whole = static_cast<std::int64_t>(mix(key)) >> (64 - bits);
    return static_cast<T>(whole) / static_cast<T>(std::int64_t{1} << (bits - 1 + mix(key) % 4));
  }
}

template <class T>
Array<T> numbers(const Device& device, std::int64_t size, std::uint64_t seed) {
  std::vector<T> host(size);
  for (std::int64_t i = 0; i < size; ++i) host[i] = number<T>(seed << 32 | i);
  return {device, host};
}

/// Five diagonals, of which the main one is constant. It is Hermitian and positive definite.
template <class T>
TestMatrix<T> band(int rows) {
  TestMatrix<T> A{rows, rows, {}};
  for (int row = 0; row < rows; ++row) {
    A.entries.push_back({row, row, 6});
    for (const int column : {row + 1, row + 37}) {
      if (column < rows) A.entries.push_back({row, column, number<T>(row * rows + column)});
    }
  }
  for (const Triplet<T>& entry : A.transposed(true).entries) {
    if (entry.row != entry.column) A.entries.push_back(entry);
  }
  return A.merged();
}

/// 3 x 3 blocks of 100 values, which single precision holds.
template <class T>
TestMatrix<T> blocks() {
  TestMatrix<T> A{150, 600, {}};
  for (int row = 0; row < A.rows; ++row) {
    for (int column = 0; column < A.cols; ++column) {
      if (mix(row / 3 * A.cols + column / 3) % 16 != 0) continue;
      A.entries.push_back({row, column, number<T>(mix(row * A.cols + column) % 100, 20)});
    }
  }
  return A;
}

/// Unsorted rows of up to 2,500 entries, with repeats.
template <class T>
TestMatrix<T> skewed() {
  TestMatrix<T> A{200, 3000, {}};
  for (int row = 0; row < A.rows; ++row) {
    for (int left = 2500 / (1 + row * row); left > 0; --left) {
      const std::uint64_t key = A.entries.size();
      A.entries.push_back({row, static_cast<int>(mix(~key) % A.cols), number<T>(key)});
    }
  }
  return A;
}

template <class T, class Kind>
void add_product(Checksum& checksum, const Device& device, const Kind& A, int rows, int cols) {
  Array<T> y = numbers<T>(device, rows, 1);
  multiply(device, number<T>(2), A, numbers<T>(device, cols, 3), number<T>(4), y);
  checksum.add(y.to_host());
}

/// `used` names encodings that some of the matrices must get.
template <class T>
void check_products(const std::string& tuning, std::initializer_list<const char*> used) {
  SCOPED_TRACE(tuning);
  const Device device = test_device({.tuning = tuning});
  Checksum plain;
  Checksum of_transposes;
  std::string layouts;
  for (const TestMatrix<T>& given : {band<T>(1100), blocks<T>(), skewed<T>()}) {
    const Matrix<T> A = given.on(device);
    layouts += describe(A);
    add_product<T>(plain, device, A, given.rows, given.cols);
    add_product<T>(of_transposes, device, transposed(A), given.cols, given.rows);
    add_product<T>(of_transposes, device, conjugate_transposed(A), given.cols, given.rows);
  }
  for (const char* name : used) EXPECT_NE(layouts.find(name), std::string::npos) << name << layouts;
  plain.expect_recorded<T>(products);
  of_transposes.expect_recorded<T>(transposed_products);
}

TEST(RecordedBits, OfProductsInEveryEncoding) {
  for_each_type([]<class T>() {
    check_products<T>("encodings=none", {"[32-bit columns]", "pieces"});
    check_products<T>("encodings=diagonals+uniform+mirrored+ranked", {"mirrored", "order of use"});
    check_products<T>("encodings=offsets+lists+dictionary", {"[blocks", "dictionary"});
  });
}

TEST(RecordedBits, OfVectorOperations) {
  const Device device = test_device();
  for_each_type([&]<class T>() {
    using R = Real<T>;
    Checksum of_maps;
    Checksum of_reductions;
    for (const int size : {1, 77, 9001}) {
      const Array<T> x = numbers<T>(device, size, 1);
      const Array<R> w = numbers<R>(device, size, 2);
      const std::vector<T> c{number<T>(3), number<T>(4), number<T>(5)};
      Array<T> y = numbers<T>(device, size, 6);
      Array<T> z(device, size);
      // Each takes what the last one left.
      linear_sum(device, c[0], x, c[1], y, z);
      multiply_elements(device, x, z, z);
      linear_combination(device, c, {z, x, y}, z);
      scale_add_multi(device, host_view(c.data(), 2), x, {y, z}, {y, z});
      scale(device, c[2], z, z);
      of_maps.add(y.to_host());
      of_maps.add(z.to_host());

      std::vector<T> dots(2);
      std::vector<R> norms(2);
      dot_multi(device, x, {y, z}, dots);
      of_reductions.add(dots);
      wrms_norms(device, Inputs<T>{y, z}, {w, w}, norms);
      of_reductions.add(norms);
      weighted_squares(device, Inputs<T>{y, z}, {w, w}, w, norms);
      of_reductions.add(norms);
      of_reductions.add(std::vector{dot(device, y, z), T(norm(device, z))});
    }
    of_maps.expect_recorded<T>(maps);
    of_reductions.expect_recorded<T>(reductions);
  });
}

TEST(RecordedBits, OfSolves) {
  const Device device = test_device();
  for_each_type([&]<class T>() {
    const Matrix<T> A = band<T>(600).on(device);
    const Array<T> b = numbers<T>(device, A.rows(), 1);
    Checksum checksum;
    const auto solve = [&](Method method, const Preconditioner<T>& M) {
      Array<T> x = numbers<T>(device, A.rows(), 2);
      Solver<T> solver(device, method, A, M, {.restart = 3});
      const SolveReport report = solver.solve(b, x, {.rtol = 1e-20, .max_iterations = 4});
      EXPECT_EQ(report.iterations, 4);
      EXPECT_LT(report.relative_residual, 0.01);
      checksum.add(report.history);
      checksum.add(x.to_host());
    };
    solve(Method::cg, jacobi(device, A));
    solve(Method::bicgstab, block_jacobi(device, A, 4));
    solve(Method::gmres, {});
    checksum.expect_recorded<T>(solves);
  });
}

}  // namespace recorded
}  // namespace
}  // namespace windrow::test

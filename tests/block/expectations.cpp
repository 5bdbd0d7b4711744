#include "block/expectations.hpp"

#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {

std::string name_of(BlockShape shape) {
  return std::to_string(shape.rows) + " x " + std::to_string(shape.cols) +
         (shape.order == StorageOrder::by_rows ? " by rows" : " by columns");
}

Placement random_placement(Random& random, int base) {
  return {base, random.one_in(2), random.one_in(2), random.one_in(2)};
}

template <class T>
void expect_view_right(const Device& device, const TestBlocks<T>& A, Placement how,
                       Random& random) {
  const PlacedBlocks<T> placed(device, A, how);
  const auto x = random.vector<T>(A.cols);
  const T alpha = random.number<T>();
  const T beta = random.one_in(2) ? T(0) : random.number<T>();
  const auto y = beta == T(0) ? std::vector<T>(A.rows, nan<T>) : random.vector<T>(A.rows);
  const auto product_on = [&](const Device& on) {
    Placed<T> z(on, y, how.shifted);
    multiply(on, alpha, placed.view(), Placed<T>(on, x, how.shifted), beta, z);
    return z.to_host();
  };

  const std::vector<T> z = product_on(device);
  EXPECT_TRUE(accurate(z, alpha, A.entries(), x, beta, y));
  EXPECT_TRUE(same_bits(product_on(device), z));
  if (device.kind() != DeviceKind::cpu) return;
  for (const int threads : {1, 2, 5}) {
    EXPECT_TRUE(same_bits(product_on(Device::cpu(threads, {.tuning = "grain=1"})), z))
        << threads << " threads";
  }
}

template <class T>
void expect_matrix_holds(const Matrix<T>& A, const TestBlocks<T>& given, Random& random) {
  const Device& device = A.device();
  const TestMatrix<T> entries = given.entries();
  const auto x = random.vector<T>(given.cols);
  const auto w = random.vector<T>(given.rows);
  EXPECT_TRUE(same_bits(product(device, A, x, given.rows), exact_product(entries, x)));
  const std::vector<T> plain = exact_product(entries.transposed(false), w);
  EXPECT_TRUE(same_bits(product(device, transposed(A), w, given.cols), plain));
  EXPECT_TRUE(same_bits(product(device, conjugate_transposed(A), w, given.cols),
                        is_complex<T> ? exact_product(entries.transposed(true), w) : plain));
}

#define WINDROW_INSTANTIATE(T)                                                              \
  template void expect_view_right(const Device&, const TestBlocks<T>&, Placement, Random&); \
  template void expect_matrix_holds(const Matrix<T>&, const TestBlocks<T>&, Random&)
WINDROW_INSTANTIATE(float);
WINDROW_INSTANTIATE(double);
WINDROW_INSTANTIATE(std::complex<float>);
WINDROW_INSTANTIATE(std::complex<double>);

}  // namespace windrow::test

#include "c/calls.hpp"

namespace windrow::test {
namespace {

TEST(CVectors, SingleOperations) {
  const CCpu device;
  for_each_type([&]<class T>() {
    using V = std::vector<T>;
    const V x{3, 4};
    const V y{10, 100};
    V z(2);
    EXPECT_OK(windrow_fill(device, number(5), host(z)));
    EXPECT_EQ(z, (V{5, 5}));
    EXPECT_OK(windrow_copy(device, host(x), host(z)));
    EXPECT_EQ(z, x);
    EXPECT_OK(windrow_scale(device, number(2), host(x), host(z)));
    EXPECT_EQ(z, (V{6, 8}));
    EXPECT_OK(windrow_linear_sum(device, number(2), host(x), number(-1), host(y), host(z)));
    EXPECT_EQ(z, (V{-4, -92}));
    EXPECT_OK(windrow_multiply_elements(device, host(x), host(y), host(z)));
    EXPECT_EQ(z, (V{30, 400}));

    V dot(1);
    std::vector<Real<T>> norm(1);
    EXPECT_OK(windrow_dot(device, host(x), host(y), host(dot)));
    EXPECT_EQ(dot[0], T(430));
    EXPECT_OK(windrow_norm(device, host(x), host(norm)));
    EXPECT_EQ(norm[0], 5);
  });
}

TEST(CVectors, CoefficientsMayBeComplexAndDotsConjugateTheFirst) {
  const CCpu device;
  const std::vector<std::complex<float>> x{1};
  std::vector<std::complex<float>> z(1);
  std::vector<std::complex<float>> dot(1);
  EXPECT_OK(windrow_scale(device, number(2, 3), host(x), host(z)));
  EXPECT_OK(windrow_dot(device, host(z), host(x), host(dot)));
  EXPECT_EQ(dot[0], std::complex<float>(2, -3));
}

TEST(CVectors, Lists) {
  const CCpu device;
  for_each_type([&]<class T>() {
    using V = std::vector<T>;
    using Two = std::vector<V>;
    const V c{2, -1};
    const V x{3, 4};
    const V y{10, 100};
    Two z(2, V(2));
    const windrow_vector X[] = {host(x), host(y)};
    const windrow_vector Y[] = {host(y), host(x)};
    const windrow_vector Z[] = {host(z[0]), host(z[1])};

    EXPECT_OK(windrow_linear_combination(device, 2, host(c), X, Z[0]));
    EXPECT_OK(windrow_dot_multi(device, 2, host(x), Y, Z[1]));
    EXPECT_EQ(z, (Two{V{-4, -92}, V{430, 25}}));
    EXPECT_OK(windrow_scale_add_multi(device, 2, host(c), host(x), Y, Z));
    EXPECT_EQ(z, (Two{V{16, 108}, V{0, 0}}));
    EXPECT_OK(windrow_fill_each(device, 2, number(5), Z));
    EXPECT_EQ(z, Two(2, V{5, 5}));
    EXPECT_OK(windrow_scale_each(device, 2, host(c), X, Z));
    EXPECT_EQ(z, (Two{V{6, 8}, V{-10, -100}}));
    EXPECT_OK(windrow_linear_sum_each(device, 2, number(2), X, number(1), Y, Z));
    EXPECT_EQ(z, (Two{V{16, 108}, V{23, 204}}));
  });
}

TEST(CVectors, GridsAreOneListAfterAnother) {
  const CCpu device;
  const std::vector<double> c{1, 10};
  std::vector<double> grid{1, 2, 3, 4, 5, 6};
  std::vector<double> list(3);
  const auto singles = [](const std::vector<double>& numbers) {
    std::vector<windrow_vector> vectors(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      vectors[i] = windrow_host_vector(&numbers[i], 1, WINDROW_DOUBLE);
    }
    return vectors;
  };
  const auto G = singles(grid);
  const auto L = singles(list);
  EXPECT_OK(windrow_linear_combination_each(device, 3, host(c), G.data(), L.data()));
  EXPECT_EQ(list, (std::vector<double>{41, 52, 63}));
  EXPECT_OK(windrow_scale_add_multi_each(device, 3, host(c), L.data(), G.data(), G.data()));
  EXPECT_EQ(grid, (std::vector<double>{42, 54, 66, 414, 525, 636}));
}

TEST(CVectors, WeightedNorms) {
  const CCpu device;
  for_each_type([&]<class T>() {
    const std::vector<T> x{1, 2, 3, 4};
    const std::vector<Real<T>> w{2, 1, 2, 5};
    const std::vector<Real<T>> first_only{1, 0, 0, 0};
    std::vector<Real<T>> result(1);
    const windrow_vector X = host(x);
    const windrow_vector W = host(w);
    const windrow_vector mask = host(first_only);
    EXPECT_OK(windrow_weighted_squares(device, 1, &X, &W, nullptr, host(result)));
    EXPECT_EQ(result[0], 444);
    EXPECT_OK(windrow_wrms_norms(device, 1, &X, &W, &mask, host(result)));
    EXPECT_EQ(result[0], 1);
  });
}

}  // namespace
}  // namespace windrow::test

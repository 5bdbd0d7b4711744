#include <cstdio>
#include <vector>
#include <windrow/windrow.hpp>

namespace wr = windrow;

int main() try {
  // [ 2 -1  0 ]
  // [-1  2 -1 ]
  const std::vector<int> offsets{0, 2, 5};
  const std::vector<int> columns{0, 1, 0, 1, 2};
  const std::vector<double> values{2, -1, -1, 2, -1};

  const wr::Device device = wr::Device::best();
  const wr::Matrix<double> A{device, wr::CsrView{2, 3, offsets, columns, values}};
  const wr::Array<double> x{device, std::vector{1.0, 10.0, 100.0}};
  wr::Array<double> y{device, A.rows()};

  wr::multiply(device, A, x, y);
  for (const double element : y.to_host()) std::printf("%g\n", element);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

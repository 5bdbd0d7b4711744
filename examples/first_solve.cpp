#include <cstdio>
#include <windrow/io.hpp>
#include <windrow/windrow.hpp>

int main() {
  auto device = windrow::Device::best();  // The first GPU, or else the CPU.
  windrow::Matrix A{device, windrow::io::generate("poisson3d:50").view()};
  windrow::Array<double> b{device, std::vector(A.rows(), 1.0)}, x{device, A.cols()};
  auto report = windrow::solve(device, A, b, x, {.rtol = 1e-8});
  std::printf("%s in %d iterations\n", describe(report.reason), int(report.iterations));
}

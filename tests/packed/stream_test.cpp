#include "packed/test_packed.hpp"
#include "support/gpu_api.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

TEST_P(GpuPackedConformance, AGraphReadsItsOperandsWhenItRunsAndOutlivesTheScratch) {
  for (const int n : {10, 150}) {
    const auto A = random_packed<double>(n);
    const Array<double> values(device, A.values);
    Array<double> x(device, n);
    Array<double> y(device, n);
    Array<double> alpha(device, 1);
    const auto call = [&] {
      multiply(device, device_scalar(alpha.data()), A.view(values), x, 0, y);
    };
    call();
    const auto replay = capture(device.stream(), call);
    apply<double>(1, filled(300, 1.0), std::vector<double>(300), 0, std::vector<double>(300));
    device.release_scratch();

    for (const double value : {2.0, 0.0, -0.5}) {
      const auto host_x = random.vector<double>(n);
      x.copy_from(host_x);
      alpha.copy_from(std::vector{value});
      replay();
      EXPECT_TRUE(accurate(y.to_host(), value, A.unpacked(), host_x, 0.0, {}));
    }
  }
}

}  // namespace
}  // namespace windrow::test

// Every operation either is captured in a graph, or says why not.

#include "operations/catalogue.hpp"
#include "support/expect.hpp"
#include "support/gpu_api.hpp"

namespace windrow::test {
namespace {

class GpuGraph : public testing::TestWithParam<Operation> {
 protected:
  void SetUp() override {
    if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  }
};

TEST_P(GpuGraph, OfAWarmCallReadsItsOperandsWhenItRunsOrIsRefused) {
  Trial trial(GetParam());
  const Device& device = trial.bench.device;
  const auto warm = trial.result();
  const bool is_queued = GetParam().kind == Operation::Kind::queued;
  const auto replay = capture(device.stream(), [&] {
    if (is_queued) return trial.call();
    expect_error(trial.call, ErrorCode::not_prepared, {"capture"});
  });
  EXPECT_TRUE(same_bits(trial.bench.contents(), warm));
  if (!is_queued) {
    EXPECT_TRUE(same_bits(trial.result(), warm));
    return;
  }

  device.release_scratch();
  for (const int seed : {2, 3}) {
    const auto numbers = Random(seed).vector<double>(warm.size());
    trial.bench.set_contents(numbers);
    replay();
    const auto replayed = trial.bench.contents();
    trial.bench.set_contents(numbers);
    EXPECT_TRUE(same_bits(replayed, trial.result()));
  }
}

TEST_P(GpuGraph, OfAColdCallWorksOrIsRefused) {
  Trial trial(GetParam());
  trial.bench.device.release_scratch();
  bool is_refused = false;
  const auto replay = capture(trial.bench.device.stream(), [&] {
    try {
      trial.call();
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::not_prepared) << error.what();
      is_refused = true;
    }
  });
  (is_refused ? trial.call : replay)();
  EXPECT_TRUE(same_bits(trial.bench.contents(), Trial(GetParam()).result()));
}

INSTANTIATE_TEST_SUITE_P(, GpuGraph, testing::ValuesIn(all_operations()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace windrow::test

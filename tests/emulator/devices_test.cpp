// What only a machine with several GPUs of different kinds would show.

#include <cstdlib>

#include "operations/catalogue.hpp"
#include "stream.hpp"
#include "support/expect.hpp"

namespace windrow::test {
namespace {

TEST(SeveralGpus, TheBestIsTheFirstThatTheBuildHasCodeFor) {
  unsetenv("WINDROW_DEVICE");
  EXPECT_EQ(Device::best().name(), "hip:0");
  emulator::gpus[0].lacks_code = true;
  EXPECT_EQ(Device::best().name(), "hip:1");
  expect_error([] { Device::hip(0); }, ErrorCode::device_unavailable,
               {"no code for the emulated GPU with 32 lanes", "build it with -DLANES=32"});
  emulator::gpus[1].lacks_code = true;
  EXPECT_EQ(Device::best().name(), "cpu");
  for (emulator::Gpu& gpu : emulator::gpus) gpu.lacks_code = false;
}

TEST(SeveralGpus, UsingTheSecondLeavesTheFirstAlone) {
  const int uses = emulator::gpus[0].uses;
  for (const Operation& operation : all_operations()) {
    {
      const DeviceOptions options{.tuning = "replay=2," + operation.tuning, .counters = true};
      Workbench bench(Device::hip(1, {}, options), {});
      const Invocation call = operation.set_up(bench);
      call();
      call();
      bench.device.counters();
    }
    ASSERT_EQ(emulator::gpus[0].uses, uses) << operation.name;
  }
  EXPECT_GT(emulator::gpus[1].uses, 0);
}

}  // namespace
}  // namespace windrow::test

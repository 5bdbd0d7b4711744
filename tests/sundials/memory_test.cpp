// The host's heap runs out.

#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <thread>

#include "sundials/testbed.hpp"
#include "support/heap.hpp"

namespace windrow::test {
namespace {

using HostMemory = NVectorTest;
using CpuHostMemory = NVectorTest;

TEST_F(HostMemory, MayLackAtEachAllocationOfAVectorsLife) {
  const std::string name = device.name();
  const auto live = [&](N_Vector v) {
    N_Vector clone = v != nullptr ? v->ops->nvclone(v) : nullptr;
    sunrealtype sum = 0;
    if (clone != nullptr) {
      N_VConst(2, v);
      N_VAbs(v, clone);
      sum = N_VDotProd(v, clone);
    }
    N_VDestroy(clone);
    N_VDestroy(v);
    return sum;
  };
  for (const bool is_plain : {true, false}) {
    const auto create = [&] {
      return is_plain ? N_VNew_Windrow(9000, context)
                      : N_VNewOn_Windrow(9000, name.c_str(), nullptr, context);
    };
    EXPECT_EQ(live(create()), 36000);
    std::int64_t failing = 0;
    for (bool was_refused = true; was_refused; ++failing) {
      const std::int64_t blocks = live_blocks;
      // A new thread has no Device yet.
      std::thread([&] {
        sunrealtype sum = 0;
        was_refused = refuse_allocation(failing, [&] { sum = live(create()); });
        if (sum != 36000) expect_failure({"N_V", "out of host memory"});
      }).join();
      ASSERT_EQ(live_blocks, blocks) << failing;
    }
    EXPECT_GT(failing, 1);
  }
}

TEST_F(CpuHostMemory, MayBeGoneBeforeAThreadsFirstOperation) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto fails_cleanly = [&] {
    N_Vector v = N_VNew_Windrow(2000, context);  // A shorter one needs no Device.
    Device::cpu();  // LLVM's OpenMP hangs if it has no memory to start in.
    alarm(20);
    const rlimit nothing_more{0, 0};
    if (setrlimit(RLIMIT_AS, &nothing_more) != 0) return false;
    for (std::size_t bytes = 1024; bytes > 0; bytes -= 8) {
      for (void* volatile block = &bytes; block != nullptr;) block = std::malloc(bytes);
    }
    N_VConst(1, v);
    const char* const failure = N_VGetFailure_Windrow();
    return failure != nullptr && std::string_view(failure) == "N_VConst: out of host memory";
  };
  EXPECT_EXIT(std::_Exit(fails_cleanly() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace windrow::test

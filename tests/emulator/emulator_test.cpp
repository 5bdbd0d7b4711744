// The emulator is worth having only if it catches faulty kernels. Each is shown beside its repair.

#include <gtest/gtest.h>

#include <vector>

#include "device/device_state.hpp"
#include "gpu/kernel.hpp"
#include "support/expect.hpp"
#include "windrow/windrow.hpp"

namespace windrow::test {
namespace {

const Device& narrow() {
  static const Device device = Device::hip(0);
  return device;
}
const Device& wide() {
  static const Device device = Device::hip(1);
  return device;
}

template <class Kernel, class... Arguments>
std::vector<int> output_of(const Device& device, int size, int blocks, Arguments... arguments) {
  Array<int> out(device, size);
  const detail::Current current(device);
  gpu::launch(device, blocks, Kernel{{}, out.data(), arguments...});
  return out.to_host();
}

struct ReverseBlock : gpu::KernelDefaults {
  struct Shared {
    int slots[most_threads];
  };
  int* out;
  bool with_barrier;

  void operator()(Shared& shared) const {
    const int thread = gpu::thread_index();
    shared.slots[thread] = thread;
    if (with_barrier) gpu::block_barrier();
    out[thread] = shared.slots[most_threads - 1 - thread];
  }
};

TEST(Emulator, CatchesAMissingBarrier) {
  std::vector<int> reversed(256);
  for (int i = 0; i < 256; ++i) reversed[i] = 255 - i;
  for (const Device& device : {narrow(), wide()}) {
    EXPECT_EQ(output_of<ReverseBlock>(device, 256, 1, true), reversed);
    const std::vector<int> raced = output_of<ReverseBlock>(device, 256, 1, false);
    EXPECT_EQ(std::count(raced.begin(), raced.end(), -1), 128) << "half should read poison";
  }
}

template <int summed_lanes>
struct CountLanes : gpu::KernelDefaults {
  int* out;
  int lanes;

  void operator()() const {
    const int sum = gpu::sum_lanes<summed_lanes>(1);
    if (gpu::thread_index() % lanes == 0) *out += sum;
  }
};

TEST(Emulator, CatchesAWidthAssumedToBe32) {
  EXPECT_EQ(output_of<CountLanes<32>>(narrow(), 1, 1, 32)[0], 256);
  EXPECT_EQ(output_of<CountLanes<32>>(wide(), 1, 1, 64)[0], 128);
  EXPECT_EQ(output_of<CountLanes<64>>(wide(), 1, 1, 64)[0], 256);
}

struct ReadAt : gpu::KernelDefaults {
  int* out;
  int index;

  void operator()() const { out[0] = gpu::load_streaming(out + index) + 1; }
};

TEST(EmulatorDeathTest, CatchesAReadPastTheEnd) {
  EXPECT_EQ(output_of<ReadAt>(wide(), 100, 1, 99)[0], 1);
  EXPECT_DEATH(output_of<ReadAt>(wide(), 100, 1, 100), "heap-buffer-overflow");
}

struct WriteShared : gpu::KernelDefaults {
  struct Shared {
    int slots[100];
  };
  int* out;
  int index;

  void operator()(Shared& shared) const {
    int* slot = &shared.slots[0] + index;
    *out = *slot = 7;
  }
};

TEST(EmulatorDeathTest, CatchesAWritePastSharedMemory) {
  EXPECT_EQ(output_of<WriteShared>(narrow(), 1, 1, 99)[0], 7);
  EXPECT_DEATH(output_of<WriteShared>(narrow(), 1, 1, 100), "heap-buffer-overflow");
}

struct NoteStorageOrder : gpu::KernelDefaults {
  int* out;

  void operator()() const {
    if (gpu::thread_index() == 0) out[++out[0]] = gpu::block_index();
  }
};

TEST(Emulator, RunsEveryBlockOnceButNotInOrder) {
  std::vector<int> order = output_of<NoteStorageOrder>(narrow(), 21, 20);
  order.erase(order.begin());
  EXPECT_FALSE(std::is_sorted(order.begin(), order.end()));
  std::sort(order.begin(), order.end());
  for (int i = 0; i < 20; ++i) EXPECT_EQ(order[i], i);
}

struct Diverge : gpu::KernelDefaults {
  int* out;
  int threads_that_stay;
  bool shuffle;

  void operator()() const {
    if (gpu::thread_index() >= threads_that_stay) return;
    if (shuffle) {
      *out = gpu::shuffle_down(1, 1);
    } else {
      gpu::block_barrier();
    }
  }
};

TEST(Emulator, RefusesAShuffleOrABarrierThatSomeThreadsSkip) {
  expect_error([] { output_of<Diverge>(wide(), 1, 1, 32, true); }, ErrorCode::device_failure,
               {"some lanes"});
  expect_error([] { output_of<Diverge>(narrow(), 1, 1, 32, false); }, ErrorCode::device_failure,
               {"some threads"});
  EXPECT_EQ(output_of<Diverge>(narrow(), 1, 1, 32, true)[0], 1);
}

struct LoadPair : gpu::KernelDefaults {
  int* out;
  int index;

  void operator()() const { gpu::load_cached(reinterpret_cast<const double*>(out + index)); }
};

TEST(Emulator, RefusesAMisalignedLoad) {
  EXPECT_NO_THROW(output_of<LoadPair>(narrow(), 4, 1, 2));
  expect_error([] { output_of<LoadPair>(narrow(), 4, 1, 1); }, ErrorCode::device_failure,
               {"misaligned"});
}

struct NumberBlocks : gpu::KernelDefaults {
  int* out;

  void operator()() const { out[gpu::block_index()] = gpu::block_count() - gpu::block_index(); }
};

TEST(Emulator, RefusesMoreThreadsThanHipLaunches) {
  const auto launch_whole = [] {
    gpu::launch_on_stream(nullptr, {0, 1 << 24, 1 << 24}, 256, 0, NumberBlocks{{}, nullptr});
  };
  expect_error(launch_whole, ErrorCode::device_failure, {"2^32 threads"});

  // A kernel that is too large takes several launches, and cannot tell.
  constexpr int blocks = 2 * gpu::most_threads_per_launch / 256 + 1;
  const std::vector<int> numbers = output_of<NumberBlocks>(narrow(), blocks, blocks);
  for (int block = 0; block < blocks; ++block) EXPECT_EQ(numbers[block], blocks - block);
}

/// Looks at the profiler's ranges from inside an operation.
struct RangeSpy : Allocator {
  std::vector<std::string> seen;

  void* allocate(std::size_t bytes, void* /*stream*/) override {
    seen = emulator::open_ranges();
    return std::aligned_alloc(64, divide_up(bytes, 64) * 64);
  }
  void deallocate(void* block, std::size_t /*bytes*/, void* /*stream*/) noexcept override {
    std::free(block);
  }
};

TEST(Ranges, NameEachOperationAndCloseEvenIfItThrows) {
  const auto spy = std::make_shared<RangeSpy>();
  const Device device = Device::hip(0, {}, {.allocator = spy});
  const std::vector<int> zero{0};
  const std::vector<double> one{1};
  const Matrix<double> A(device, CooView{1, 1, zero, zero, one});
  EXPECT_EQ(spy->seen, std::vector<std::string>{"Matrix"});
  EXPECT_THROW(validate(device, CooView{1, 1, zero, zero, one, 1}), Error);
  EXPECT_EQ(spy->seen, std::vector<std::string>{"validate"});
  EXPECT_TRUE(emulator::open_ranges().empty());
}

}  // namespace
}  // namespace windrow::test

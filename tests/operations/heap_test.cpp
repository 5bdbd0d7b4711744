// What the operations take from the host's heap. It is a program of its own, since it replaces
// operator new.

#include <new>

#include "operations/catalogue.hpp"
#include "support/expect.hpp"
#include "support/heap.hpp"

namespace windrow::test {
namespace {

/// The most that may fail as std::bad_alloc. Even a byte for each row is more.
constexpr std::size_t largest_bookkeeping = 16 << 10;
constexpr Setting tall{.rows = 17'000};

using Heap = testing::TestWithParam<Operation>;

std::int64_t allocations_of(const Invocation& call) {
  const std::int64_t before = allocations;
  call();
  return allocations - before;
}

/// Returns whether the call did without.
bool survives_failure(const Invocation& call, std::int64_t failing) {
  failing_allocation = allocations + failing;
  try {
    call();
    failing_allocation = -1;
    return true;
  } catch (const Error& error) {
    expect_error([&] { throw error; }, ErrorCode::out_of_memory,
                 {("asked for " + std::to_string(refused_bytes) + " bytes").c_str()});
  } catch (const std::bad_alloc&) {
    EXPECT_LE(refused_bytes, largest_bookkeeping);
  }
  return false;
}

TEST_P(Heap, IsLeftAloneByAWarmCallThatIsQueued) {
  Trial trial(GetParam());
  // A Solver records its graph only once it has run what that holds.
  trial.call();
  if (GetParam().kind != Operation::Kind::queued) trial.call();
  const std::int64_t blocks = live_blocks;
  const std::int64_t taken = allocations_of(trial.call);
  EXPECT_EQ(live_blocks, blocks);
  EXPECT_TRUE(taken == 0 || GetParam().kind != Operation::Kind::queued) << taken;
}

TEST_P(Heap, MayFailAtEachAllocation) {
  const auto expected = Trial(GetParam(), tall).result();
  const std::int64_t count = allocations_of(Trial(GetParam(), tall).call);
  for (std::int64_t failing = 0; failing < count; ++failing) {
    SCOPED_TRACE(testing::Message() << "allocation " << failing << " of " << count);
    const std::int64_t blocks = live_blocks;
    {
      Trial trial(GetParam(), tall);
      if (!survives_failure(trial.call, failing)) trial.call();
      EXPECT_TRUE(same_bits(trial.bench.contents(), expected));
    }
    ASSERT_EQ(live_blocks, blocks);
  }
}

INSTANTIATE_TEST_SUITE_P(, Heap, testing::ValuesIn(all_operations()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace windrow::test

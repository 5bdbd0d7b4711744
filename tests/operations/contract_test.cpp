// The promises that hold for every operation, whatever it computes.

#include <thread>

#include "operations/catalogue.hpp"
#include "support/counting_allocator.hpp"
#include "support/expect.hpp"

namespace windrow::test {
namespace {

class EveryOperation : public testing::TestWithParam<Operation> {
 protected:
  const Operation& operation = GetParam();

  /// Gives the first operands, and then the last ones, the fault in turn. Where it is none for an
  /// operand, the call must succeed.
  void expect_refusals(Fault fault, ErrorCode code, const char* phrase) const {
    const int operands = Trial(operation).bench.operands();
    ASSERT_GT(operands, 0);
    for (int faulty = 0; faulty < operands;
         faulty = std::max(faulty + 1, faulty < 6 ? 0 : operands - 2)) {
      SCOPED_TRACE(testing::Message() << "operand " << faulty);
      Trial trial(operation, {.faulty = faulty, .fault = fault},
                  {.check_numerics = fault == Fault::nan});
      if (!trial.bench.has_fault()) {
        EXPECT_NO_THROW(trial.call());
        continue;
      }
      const auto before = trial.bench.contents();
      expect_error(trial.call, code, {phrase});
      EXPECT_TRUE(same_bits(trial.bench.contents(), before));
    }
  }
};

TEST_P(EveryOperation, RefusesANullPointer) { expect_refusals(Fault::null, invalid, "null"); }

TEST_P(EveryOperation, RefusesMemoryThatItsDeviceCannotRead) {
  expect_refusals(Fault::wrong_memory, ErrorCode::wrong_memory, " is in ");
}

TEST_P(EveryOperation, RefusesAShortArray) { expect_refusals(Fault::too_short, invalid, " has "); }

TEST_P(EveryOperation, FindsANanIfAsked) {
  expect_refusals(Fault::nan, ErrorCode::not_finite, "is NaN");
}

TEST_P(EveryOperation, RepeatsItsBitsWhateverTheAlignmentAndTheThreads) {
  Trial plain(operation, {}, {.threads = 1});
  const auto before = plain.bench.contents();
  const auto expected = plain.result();
  ASSERT_FALSE(same_bits(expected, before));
  EXPECT_TRUE(same_bits(Trial(operation, {.shifted = true}).result(), expected));
  EXPECT_TRUE(
      same_bits(Trial(operation, {}, {.threads = 3, .tuning = "grain=1"}).result(), expected));
}

TEST_P(EveryOperation, RunsOnTwoDevicesFromTwoThreads) {
  const auto expected = Trial(operation).result();
  const auto work = [&] {
    for (int repeat = 0; repeat < 2; ++repeat)
      EXPECT_TRUE(same_bits(Trial(operation).result(), expected));
  };
  std::thread other(work);
  work();
  other.join();
}

TEST_P(EveryOperation, AllocatesOnlyWhatItMakesOnceWarm) {
  const auto allocator = std::make_shared<CountingAllocator>();
  Trial trial(operation, {}, {.allocator = allocator});
  trial.call();
  const int allocations = allocator->allocations;
  const std::int64_t bytes = allocator->bytes_in_use();
  trial.call();
  EXPECT_EQ(allocator->bytes_in_use(), bytes);
  EXPECT_TRUE(operation.kind == Operation::Kind::making || allocator->allocations == allocations);
}

TEST_P(EveryOperation, SurvivesTheFailureOfEachAllocation) {
  const auto allocator = std::make_shared<CountingAllocator>();
  Workbench::Numbers expected;
  int allocations = 0;
  {
    Trial trial(operation, {}, {.allocator = allocator});
    trial.bench.device.release_scratch();
    allocator->allocations = 0;
    expected = trial.result();
    allocations = allocator->allocations;
  }
  for (int failing = 0; failing < allocations; ++failing) {
    SCOPED_TRACE(testing::Message() << "allocation " << failing << " of " << allocations);
    ASSERT_EQ(allocator->bytes_in_use(), 0);
    allocator->failing_allocation = -1;
    Trial trial(operation, {}, {.allocator = allocator});
    trial.bench.device.release_scratch();
    const auto before = trial.bench.contents();
    allocator->failing_allocation = allocator->allocations + failing;
    expect_error(trial.call, ErrorCode::out_of_memory, {"asked for"});
    EXPECT_TRUE(same_bits(trial.bench.contents(), before));
    EXPECT_TRUE(same_bits(trial.result(), expected));
  }
  EXPECT_EQ(allocator->bytes_in_use(), 0);
}

INSTANTIATE_TEST_SUITE_P(, EveryOperation, testing::ValuesIn(all_operations()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace windrow::test

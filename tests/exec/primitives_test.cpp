// The set-up primitives against plain loops. A sum must have the bits of a row of a Matrix.

#include "primitives.hpp"

#include <numeric>

#include "support/counting_allocator.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

std::vector<double> row_sums(const TestMatrix<double>& A) {
  return exact_product(A, std::vector<double>(A.cols, 1));
}

TEST(Primitives, CompactAndSumAnyNumberOfElements) {
  const Device device = test_device();
  const detail::Current current(device);
  for (const int count : {0, 1, 32, 33, 1024, 1025, 33'000}) {
    SCOPED_TRACE(count);
    const auto row = Random(count).matrix<double>({count});
    const Array<double> numbers(device, row.values());
    std::vector<std::int32_t> positive;
    for (int i = 0; i < count; ++i) {
      if (row.entries[i].value > 0) positive.push_back(i);
    }
    dispatch(device, [&](const auto& exec) {
      EXPECT_EQ(positive_places(exec, numbers).to_host(), positive);
      EXPECT_TRUE(same_bits(std::vector{total_of(exec, numbers)}, row_sums(row)));
    });
  }
}

TEST(Primitives, WorkOnSegmentsOfAnyLength) {
  const Device device = test_device();
  const detail::Current current(device);
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    const auto A = Random(seed).matrix_of_shape<double>(seed);
    const Array<int> offsets(device, A.offsets());
    const Array<std::int64_t> owners = dispatch(
        device, [&](const auto& exec) { return owners_of(exec, offsets, std::ssize(A.entries)); });
    EXPECT_EQ(owners.to_host(), A.row_indices<std::int64_t>());
  }
}

TEST(Primitives, AnArenaKeepsLiveMemoryApartAndUsesTheRestAgain) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  {
    Arena arena(device);
    Arena::Scope outer(arena);
    std::vector<std::pair<char*, char*>> live;
    const auto take = [&](Arena::Scope& scope, int bytes) {
      char* const block = scope.take<char>(bytes);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 64, 0);
      for (const auto& [begin, end] : live) EXPECT_TRUE(block >= end || block + bytes <= begin);
      live.emplace_back(block, block + bytes);
    };
    take(outer, 10);
    int after_first_turn = 0;
    for (int turn = 0; turn < 3; ++turn) {
      Arena::Scope inner(arena);
      for (int i = 0; i < 100; ++i) take(inner, 1000);
      live.resize(1);
      if (turn == 0) after_first_turn = allocator->allocations;
    }
    EXPECT_LT(after_first_turn, 20);
    EXPECT_EQ(allocator->allocations, after_first_turn);
  }
  EXPECT_EQ(allocator->bytes_in_use(), 0);
}

}  // namespace
}  // namespace windrow::test

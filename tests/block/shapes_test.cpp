// Every small block shape, and some large ones.

#include "block/expectations.hpp"

namespace windrow::test {
namespace {

using Sides = std::vector<std::pair<int, int>>;

Sides small_sides() {
  Sides sides;
  for (int rows = 1; rows <= 18; ++rows) {
    for (int cols = 1; cols <= 18; ++cols) sides.emplace_back(rows, cols);
  }
  return sides;
}

Sides large_sides() {
  Sides sides{{259, 2}, {3, 261}, {258, 19}, {33, 64}, {65, 31}};
  for (const int side : {31, 32, 33, 64, 65}) {
    sides.emplace_back(side, side);
    for (const int partner : {1, 4, 7}) {
      sides.emplace_back(side, partner);
      sides.emplace_back(partner, side);
    }
  }
  return sides;
}

/// One block row is empty, and the last is not. Smaller blocks come in greater numbers.
BlockPattern pattern_for(Random& random, int block_size) {
  const int longest = std::clamp(300 / block_size, 2, 12);
  std::vector<int> lengths(std::clamp(100 / block_size, 3, 12));
  for (int& length : lengths) length = random.between(1, longest);
  lengths[random.between(0, static_cast<int>(lengths.size()) - 2)] = 0;
  return {lengths, random.one_in(2), random.one_in(3)};
}

/// Calls `check(A, placement, random)` for each shape in both orders and both bases: in all four
/// pairs, or in two `cases`. Each case has another value type, which changes with the shape.
template <class Check>
void sweep(const Sides& sides, int cases, const Check& check) {
  for (const std::pair<int, int>& side : sides) {
    Random random(side.first * 1000 + side.second);
    const int first_base = random.between(0, 1);
    int variant = random.between(0, 3);
    for_each_type([&]<class T>() {
      variant = (variant + 1) % 4;
      if (variant >= cases) return;
      const BlockShape shape{side.first, side.second, both_orders[variant % 2]};
      const int base = (first_base + variant + variant / 2) % 2;
      SCOPED_TRACE(name_of(shape) + ", base " + std::to_string(base));
      const auto A = random_blocks<T>(random, shape, pattern_for(random, side.first * side.second));
      check(A, random_placement(random, base), random);
    });
    if (testing::Test::HasFailure()) return;
  }
}

void sweep_views(const Sides& sides) {
  const Device device = test_device();
  sweep(sides, 4, [&](const auto& A, Placement how, Random& random) {
    expect_view_right(device, A, how, random);
  });
}

void sweep_matrices(const Sides& sides) {
  const Device device = test_device();
  // Building a Matrix is slow on the emulator, and the base plays no part in reading the values.
  sweep(sides, 2, [&]<class T>(const TestBlocks<T>& A, Placement how, Random& random) {
    expect_matrix_holds(Matrix<T>(device, PlacedBlocks<T>(device, A, how).view()), A, random);
  });
}

TEST(BsrShapes, ViewsOfSmallBlocks) { sweep_views(small_sides()); }
TEST(BsrShapes, ViewsOfLargeBlocks) { sweep_views(large_sides()); }
TEST(BsrShapes, MatricesOfSmallBlocks) { sweep_matrices(small_sides()); }
TEST(BsrShapes, MatricesOfLargeBlocks) { sweep_matrices(large_sides()); }

}  // namespace
}  // namespace windrow::test

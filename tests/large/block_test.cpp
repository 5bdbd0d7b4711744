// A BsrView whose blocks count in 32 bits, and whose values do not.

#include <sys/mman.h>

#include <memory>

#include "support/reference.hpp"

namespace windrow::test {
namespace {

/// On the CPU they are pages that are never written, and so take no memory.
std::shared_ptr<float> zeros(const Device& device, std::int64_t count) {
  if (device.kind() != DeviceKind::cpu) {
    const auto array = std::make_shared<Array<float>>(device, count);
    return {array, array->data()};
  }
  const std::size_t bytes = count * sizeof(float);
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  return {static_cast<float*>(pages), [bytes](float* first) { munmap(first, bytes); }};
}

TEST(LargeBsrView, HasMoreThan2To31Values) {
  constexpr int side = 32;
  constexpr int block_rows = 2100;
  constexpr int blocks_each = 1000;
  constexpr std::int64_t count = std::int64_t{block_rows} * blocks_each * side * side;
  static_assert(count > INT32_MAX);
  const Device device = test_device();
  const auto values = zeros(device, count);
  if (!values) GTEST_SKIP() << "the system refuses 9 GB of address space";
  // The last block holds ones.
  fill(device, 1,
       VectorView<float>(values.get() + count - side * side, side * side, device.memory()));

  std::vector<int> offsets{0};
  for (int row = 1; row <= block_rows; ++row) offsets.push_back(row * blocks_each);
  const Array<int> placed_offsets(device, offsets);
  const Array<int> columns(device, offsets.back());
  std::vector<float> expected(block_rows * side);
  std::fill(expected.end() - side, expected.end(), 2 * side);
  for (const StorageOrder order : {StorageOrder::by_rows, StorageOrder::by_columns}) {
    const BsrView<float> A{block_rows * side, side,    {side, side, order},
                           placed_offsets,    columns, {values.get(), count, device.memory()}};
    EXPECT_EQ(product(device, A, std::vector<float>(side, 2), block_rows * side), expected);
  }
}

}  // namespace
}  // namespace windrow::test

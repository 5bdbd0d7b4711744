#pragma once

#include <map>
#include <new>

#include "support/testbed.hpp"

namespace windrow::test {

/// A caller's allocator that keeps the books, and can be told to fail.
class CountingAllocator : public Allocator {
 public:
  int allocations = 0;
  int failing_allocation = -1;
  void* last_stream = nullptr;

  std::int64_t bytes_in_use() const {
    std::int64_t bytes = 0;
    for (const auto& [address, block] : blocks_) bytes += block.size();
    return bytes;
  }

  void* allocate(std::size_t bytes, void* stream) override {
    last_stream = stream;
    if (allocations++ == failing_allocation) throw std::bad_alloc();
    Array<char> block(source_, static_cast<std::int64_t>(bytes), uninitialized);
    void* address = block.data();
    blocks_.emplace(address, std::move(block));
    return address;
  }

  void deallocate(void* block, std::size_t bytes, void* /*stream*/) noexcept override {
    const auto found = blocks_.find(block);
    ASSERT_NE(found, blocks_.end());
    EXPECT_EQ(found->second.size(), static_cast<std::int64_t>(bytes));
    blocks_.erase(found);
  }

 private:
  Device source_ = test_device();
  std::map<void*, Array<char>> blocks_;
};

}  // namespace windrow::test

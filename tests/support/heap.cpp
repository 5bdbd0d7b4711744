#include "support/heap.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "windrow/export.h"

using namespace windrow::test;

WINDROW_API __attribute__((noinline)) void* operator new(std::size_t bytes) {
  const bool fails = allocations++ == failing_allocation;
  if (fails) refused_bytes = bytes;
  void* block = fails ? nullptr : std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  ++live_blocks;
  return block;
}

// A sanitizer has its own, which does not call the one above.
WINDROW_API void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(bytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

WINDROW_API __attribute__((noinline)) void operator delete(void* block) noexcept {
  if (block != nullptr) --live_blocks;
  std::free(block);
}

WINDROW_API void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  operator delete(block);
}

#include "io/host_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

#include "io/memory_limit.hpp"
#include "windrow/io.hpp"

namespace windrow::io {
namespace {

std::string in_gigabytes(double bytes) {
  std::array<char, 64> text{};
  const auto end = std::to_chars(text.data(), text.data() + text.size(), bytes / 1e9,
                                 std::chars_format::fixed, 1);
  return std::string(text.data(), end.ptr) + " GB";
}

}  // namespace

double usable_memory() { return memory_limit().bytes; }

std::optional<std::string> memory_shortage(double bytes) {
  // Looking the limit up takes longer than reading a small file, and any process has this much.
  if (bytes <= 1e6) return std::nullopt;
  const MemoryLimit limit = memory_limit();
  if (bytes <= limit.bytes) return std::nullopt;
  return "needs " + in_gigabytes(bytes) + ", and " + limit.phrase + " " +
         in_gigabytes(limit.bytes) + " of memory";
}

std::int64_t grown_capacity(std::int64_t size, std::int64_t declared) {
  const std::int64_t least = std::max<std::int64_t>(size, 1024);
  if (declared <= size) return 2 * least;
  // Steps that land on the declared size copy only a seventh of it on the way.
  constexpr std::int64_t step = 8;
  std::int64_t capacity = declared;
  while (capacity / step > least) capacity /= step;
  return capacity;
}

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, block, bytes) != nullptr) {
    madvise(block, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace windrow::io

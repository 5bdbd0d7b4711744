#pragma once

// Set-up takes and frees hundreds of blocks of memory. A GPU needs some 50 µs for each large one,
// and a CPU must clear its pages. So while a Device is `Recycling`, it keeps what it frees in here.

#include <algorithm>
#include <cstddef>
#include <map>
#include <unordered_map>
#include <utility>

namespace windrow::detail {

class SpareBlocks {
 public:
  struct Block {
    std::size_t bytes;
    void* data;
  };

  /// One that is a little larger will do. Returns null if there is none.
  void* take(std::size_t bytes) {
    constexpr std::size_t negligible = 4096;
    const auto found = spare_.lower_bound(bytes);
    if (found == spare_.end() || found->first > bytes + bytes / 2 + negligible) return nullptr;
    const auto [size, data] = *found;
    if (size != bytes) lent_.emplace(data, size);
    spare_.erase(found);
    bytes_ -= size;
    return data;
  }

  /// The true size of a block that comes back, for which `bytes` were asked.
  std::size_t forget(void* data, std::size_t bytes) noexcept {
    const auto lent = lent_.extract(data);
    return lent ? lent.mapped() : bytes;
  }

  /// Returns false if the host has no room to note it.
  bool keep(Block block) noexcept try {
    spare_.emplace(block.bytes, block.data);
    bytes_ += block.bytes;
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }

  /// There must be one.
  Block take_largest() noexcept {
    const auto node = spare_.extract(std::prev(spare_.end()));
    bytes_ -= node.key();
    return {node.key(), node.mapped()};
  }

  std::size_t bytes() const { return bytes_; }

 private:
  std::multimap<std::size_t, void*> spare_;
  std::unordered_map<void*, std::size_t> lent_;
  std::size_t bytes_ = 0;
};

}  // namespace windrow::detail

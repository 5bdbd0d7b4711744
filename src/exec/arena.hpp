#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/portable.hpp"
#include "windrow/array.hpp"

namespace windrow {

/// Memory for the temporaries of set-up code. A GPU waits at each allocation and release, so it is
/// taken from the Device in a few blocks, and used again in the order of the Device's stream.
class Arena {
  struct Place {
    std::size_t block = 0;
    std::int64_t bytes = 0;
  };

 public:
  explicit Arena(const Device& device) : device_(device) {}

  /// Hands out memory, and takes all of it back at its end. Only the newest scope may be asked.
  class Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), start_(arena.next_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { arena_.next_ = start_; }

    /// Uninitialised.
    template <class T>
    T* take(std::int64_t count) {
      return reinterpret_cast<T*>(arena_.take(count * static_cast<std::int64_t>(sizeof(T))));
    }

   private:
    Arena& arena_;
    Place start_;
  };

 private:
  std::byte* take(std::int64_t bytes) {
    constexpr std::int64_t alignment = 64;
    bytes = divide_up(bytes, alignment) * alignment;
    while (next_.block < blocks_.size() && next_.bytes + bytes > blocks_[next_.block].size())
      next_ = {next_.block + 1, 0};
    if (next_.block == blocks_.size()) {
      // Growing by half keeps the blocks few, and the waste below that half.
      const std::int64_t size = larger(bytes, larger(held_bytes_ / 2, 4 * alignment));
      blocks_.emplace_back(device_, size, uninitialized);
      held_bytes_ += size;
    }
    next_.bytes += bytes;
    return blocks_[next_.block].data() + next_.bytes - bytes;
  }

  const Device& device_;
  std::vector<Array<std::byte>> blocks_;
  std::int64_t held_bytes_ = 0;
  Place next_;
};

}  // namespace windrow

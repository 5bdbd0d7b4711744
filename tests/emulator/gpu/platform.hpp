#pragma once

// Stands in for src/gpu/platform.hpp, so that the real kernels compile as plain C++.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include "gpu/block_range.hpp"
#include "scheduler.hpp"
#include "stream.hpp"

#define WINDROW_ON_GPU inline

namespace windrow::gpu {

inline constexpr bool has_wide_groups = true;
/// So few that the tests' larger kernels take several launches, as the largest do on HIP.
inline constexpr std::int64_t most_threads_per_launch = 1 << 13;

using emulator::ballot;
using emulator::block_barrier;
using emulator::pause;
using emulator::shuffle_word;
using emulator::shuffle_word_down;

inline void block_barrier(bool /*waits*/) { block_barrier(); }
inline void group_barrier() { ballot(true); }

inline int thread_index() { return emulator::position.thread; }
inline int block_threads() { return emulator::position.threads; }
inline int block_index() { return emulator::position.block; }
inline int block_count() { return emulator::position.blocks; }
inline int lowest_bit(std::uint64_t bits) { return std::countr_zero(bits); }

// Only one emulated thread runs at a time, so plain arithmetic is atomic.
template <class Integer>
Integer atomic_add(Integer* total, std::type_identity_t<Integer> term) {
  return std::exchange(*total, *total + term);
}
inline int atomic_replace_if(int* place, int expected, int value) {
  return *place == expected ? std::exchange(*place, value) : *place;
}
inline void atomic_max(unsigned long long* total, unsigned long long term) {
  if (term > *total) *total = term;
}
inline bool arrive(unsigned* counter, unsigned expected) {
  const unsigned before = *counter;
  *counter = before >= expected - 1 ? 0 : before + 1;
  return before == expected - 1;
}

template <class Word>
Word load_published_word(const Word* address) {
  return *address;
}

template <class Word>
void publish_word(Word* address, Word word) {
  *address = word;
}

template <class T>
T opaque(T value) {
  return value;
}

template <class T>
const T& read_by_lanes(const T& argument) {
  return argument;
}

class NarrowField {
 public:
  NarrowField(unsigned place, unsigned bytes)
      : shift_(place % 4 * 8), mask_(~0U >> (32 - 8 * bytes)) {}

  unsigned of(unsigned word) const { return word >> shift_ & mask_; }

 private:
  unsigned shift_;
  unsigned mask_;
};

template <int bytes>
struct Words {
  int word[bytes / 4];
};

template <int bytes>
Words<bytes> load_words_cached(const void* address) {
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0) emulator::fault("misaligned load");
  Words<bytes> words;
  std::memcpy(&words, address, bytes);
  return words;
}

template <int bytes>
Words<bytes> load_words_streaming(const void* address) {
  return load_words_cached<bytes>(address);
}

/// It reads, so that the sanitizer checks the address.
inline void prefetch(const void* address) {
  static_cast<void>(*static_cast<const volatile char*>(address));
}

template <int bytes>
Words<bytes> load_words(const void* address) {
  return load_words_cached<bytes>(address);
}

template <int bytes>
void store_words(void* address, Words<bytes> words) {
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0) emulator::fault("misaligned store");
  std::memcpy(address, &words, bytes);
}

template <int bytes>
void start_copy_of_words(void* target, const void* source) {
  store_words<bytes>(target, load_words_cached<bytes>(source));
}
inline void wait_for_own_copies() {}

template <class Kernel>
void launch_on_stream(void* stream, BlockRange blocks, int threads, unsigned shared_bytes,
                      const Kernel& kernel) {
  static_assert(sizeof(Kernel) + sizeof(blocks) <= 4 << 10, "more arguments than every GPU takes");
  using Shared = typename Kernel::Shared;
  emulator::Launch launch{blocks, threads, Kernel::most_threads, emulator::current_gpu().lanes,
                          0,      {}};
  if constexpr (std::is_void_v<Shared>) {
    launch.thread = [kernel](void* /*shared*/) { kernel(); };
  } else if constexpr (std::is_unbounded_array_v<Shared>) {
    launch.shared_bytes = shared_bytes;
    launch.thread = [kernel](void* shared) { kernel(static_cast<std::byte*>(shared)); };
  } else {
    static_assert(sizeof(Shared) <= 48 << 10, "more shared memory than every GPU has");
    launch.shared_bytes = sizeof(Shared);
    launch.thread = [kernel](void* shared) { kernel(*static_cast<Shared*>(shared)); };
  }
  emulator::enqueue(stream, [launch] { emulator::run(launch); });
}

template <class Kernel>
bool can_load() {
  return !emulator::current_gpu().lacks_code;
}

}  // namespace windrow::gpu

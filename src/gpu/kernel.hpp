#pragma once

// What kernels are written in. A lane group is the threads that run in step: a warp or a wavefront.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/arithmetic.hpp"
#include "core/fail.hpp"
#include "gpu/device.hpp"
#include "gpu/platform.hpp"

namespace windrow::gpu {

/// A kernel is a struct of its arguments with an operator(), which takes a Shared& unless that is
/// void. It derives from this, and hides what it wants otherwise.
struct KernelDefaults {
  using Shared = void;
  static constexpr int most_threads = 256;
  /// Registers are rationed so that a multiprocessor holds this many blocks of `most_threads`.
  static constexpr int resident_blocks = 1;
  /// The kernel may be set up while the one before it ends, where the GPU can do that. The compiler
  /// may move a cached or streaming load above the wait, unless it is in a loop that stays rolled.
  /// So any other such load must be of what no kernel changes.
  static constexpr bool launches_early = false;
};

/// As Shared: the bytes that `launch` is given, aligned to 16, which operator() takes as a pointer.
using SizedAtLaunch = std::byte[];

template <class Kernel>
void launch(const Device& device, std::int64_t blocks, const Kernel& kernel,
            int threads = Kernel::most_threads, unsigned shared_bytes = 0) {
  if (blocks > std::numeric_limits<int>::max()) {
    fail(ErrorCode::invalid_argument, "a kernel of ", blocks, " blocks is too large to launch");
  }
  const std::int64_t most = most_threads_per_launch / threads;
  for (std::int64_t first = 0; first < blocks; first += most) {
    const BlockRange range{static_cast<int>(first), static_cast<int>(smaller(most, blocks - first)),
                           static_cast<int>(blocks)};
    launch_on_stream(device.stream(), range, threads, shared_bytes, kernel);
  }
}

/// Calls `job` with the device's lane count as a compile-time constant.
template <class Job>
void with_lanes(const Device& device, const Job& job) {
  if constexpr (has_wide_groups) {
    if (properties_of(device).lanes == 64) return job(std::integral_constant<int, 64>{});
  }
  job(std::integral_constant<int, 32>{});
}

template <bool down, class T>
WINDROW_ON_GPU T shuffle_words(T value, int source) {
  struct Parts {
    int word[sizeof(T) / 4];
  };
  auto parts = same_bits<Parts>(value);
  WINDROW_UNROLL
  for (int& word : parts.word)
    word = down ? shuffle_word_down(word, source) : shuffle_word(word, source);
  return same_bits<T>(parts);
}

/// The value of another lane. All lanes must call.
template <class T>
WINDROW_ON_GPU T shuffle(T value, int lane) {
  return shuffle_words<false>(value, lane);
}

/// The value of the lane `distance` above, or the lane's own if there is none. All lanes must call.
template <class T>
WINDROW_ON_GPU T shuffle_down(T value, int distance) {
  return shuffle_words<true>(value, distance);
}

/// The struct whose word i is in lane i. All lanes must call.
template <class T>
WINDROW_ON_GPU T collect_words(int own_word) {
  struct Parts {
    int word[sizeof(T) / 4];
  } parts;
  int lane = 0;
  WINDROW_UNROLL
  for (int& word : parts.word) word = shuffle_word(own_word, lane++);
  return same_bits<T>(parts);
}

/// Transposes each square of `side` neighbouring lanes by `side` values. All lanes must call.
template <int side, int count, class T>
WINDROW_ON_GPU void transpose_among_lanes(T (&values)[count], int lane) {
  WINDROW_UNROLL
  for (int distance = 1; distance < side; distance *= 2) {
    const bool is_upper = (lane & distance) != 0;
    WINDROW_UNROLL
    for (int i = 0; i < count; ++i) {
      if ((i & distance) != 0) continue;
      const T lower = values[i];
      const T upper = values[i + distance];
      const T received = shuffle(is_upper ? lower : upper, lane ^ distance);
      values[i] = is_upper ? received : lower;
      values[i + distance] = is_upper ? upper : received;
    }
  }
}

/// Adds the lanes' values pairwise, neighbours first. Lane 0 gets the sum.
template <int lanes, class N>
WINDROW_ON_GPU N sum_lanes(N value) {
  WINDROW_UNROLL
  for (int distance = 1; distance < lanes; distance *= 2) {
    value = value + shuffle_down(value, distance);
  }
  return value;
}

/// Adds up each of `count` values over the lanes, and gives lane l the sum of value l × count /
/// lanes. A lane hands half of its values to another at each step, so that takes about `count`
/// shuffles. The farthest lanes meet first, so the order of a sum does not depend on `count`.
template <int lanes, int count, class N>
WINDROW_ON_GPU N sum_each_over_lanes(N (&values)[count], int lane) {
  static_assert(count <= lanes);
  WINDROW_UNROLL
  for (int half = count / 2; half > 0; half /= 2) {
    const int distance = half * (lanes / count);
    const bool keeps_upper = (lane & distance) != 0;
    WINDROW_UNROLL
    for (int i = 0; i < count / 2; ++i) {
      if (i >= half) continue;
      const N lower = values[i];
      const N upper = values[i + half];
      values[i] =
          (keeps_upper ? upper : lower) + shuffle(keeps_upper ? lower : upper, lane ^ distance);
    }
  }
  WINDROW_UNROLL
  for (int distance = lanes / count / 2; distance > 0; distance /= 2) {
    values[0] = values[0] + shuffle(values[0], lane ^ distance);
  }
  return values[0];
}

/// As `arrive`, for the stores of a whole block. All threads must call, with a `shared_flag` in
/// shared memory.
WINDROW_ON_GPU bool arrive_as_block(unsigned* counter, int expected, bool& shared_flag) {
  block_barrier();
  if (thread_index() == 0) shared_flag = arrive(counter, expected);
  block_barrier();
  return shared_flag;
}

/// For an address aligned to the whole of T, as Windrow's own arrays are.
template <class T>
WINDROW_ON_GPU T load_streaming(const T* address) {
  return same_bits<T>(load_words_streaming<sizeof(T)>(address));
}

template <class T>
WINDROW_ON_GPU T load_cached(const T* address) {
  return same_bits<T>(load_words_cached<sizeof(T)>(address));
}

/// A number, or a struct of them, that another block stored before it arrived.
template <class T>
WINDROW_ON_GPU T load_published(const T* address) {
  using Word = std::conditional_t<alignof(T) == 8, std::int64_t, std::int32_t>;
  constexpr int word_bytes = sizeof(Word);
  struct Parts {
    Word word[sizeof(T) / word_bytes];
  } parts;
  const auto* next = reinterpret_cast<const Word*>(address);
  WINDROW_UNROLL
  for (Word& word : parts.word) word = load_published_word(next++);
  return same_bits<T>(parts);
}

/// The caller's complex numbers may be aligned to their real part only.
template <class N>
WINDROW_INLINE bool is_aligned(const N* array) {
  return !is_complex<N> || reinterpret_cast<std::uintptr_t>(array) % sizeof(N) == 0;
}

/// A number of the caller's, in one load if its array is `aligned`.
template <bool aligned, bool streaming = false, class N>
WINDROW_ON_GPU N load_callers(const N* address) {
  if constexpr (is_complex<N> && !aligned) {
    return {load_cached(&address->re), load_cached(&address->im)};
  } else {
    return streaming ? load_streaming(address) : load_cached(address);
  }
}

/// The same for a number that this thread may have written.
template <bool aligned, class N>
WINDROW_ON_GPU N load_writable(const N* address) {
  if constexpr (is_complex<N> && aligned) return same_bits<N>(load_words<sizeof(N)>(address));
  return *address;
}

template <class N>
WINDROW_ON_GPU void store_callers(N* address, N value, bool aligned) {
  if constexpr (is_complex<N>) {
    if (aligned) return store_words<sizeof(N)>(address, same_bits<Words<sizeof(N)>>(value));
  }
  *address = value;
}

inline constexpr int chunk_bytes = 16;

/// Starts one member's part in a team's copy from global to shared memory. It goes in whole chunks
/// where `target` and `source` lie alike within theirs.
template <class N>
WINDROW_ON_GPU void start_copy(N* target, const N* source, int count, int member, int team) {
  constexpr int word_bytes = alignof(N);
  auto* const to = reinterpret_cast<char*>(target);
  const auto* const from = reinterpret_cast<const char*>(source);
  const int bytes = count * static_cast<int>(sizeof(N));
  const auto to_next_chunk = [](const char* address) {
    return static_cast<int>(-reinterpret_cast<std::uintptr_t>(address) % chunk_bytes);
  };
  const int head =
      to_next_chunk(to) == to_next_chunk(from) ? smaller(to_next_chunk(to), bytes) : bytes;
  const int body = (bytes - head) & -chunk_bytes;
  WINDROW_UNROLL_BY_4
  for (int at = head + member * chunk_bytes; at < head + body; at += team * chunk_bytes) {
    start_copy_of_words<chunk_bytes>(to + at, from + at);
  }
  WINDROW_NO_UNROLL
  for (int odd = member * word_bytes; odd < bytes - body; odd += team * word_bytes) {
    const int at = odd < head ? odd : odd + body;
    start_copy_of_words<word_bytes>(to + at, from + at);
  }
}

/// After this, the whole block sees what any thread has copied or stored. All threads must call.
WINDROW_ON_GPU void finish_copies() {
  wait_for_own_copies();
  block_barrier();
}

}  // namespace windrow::gpu

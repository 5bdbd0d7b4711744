#pragma once

// What kernels are written in. A lane group is the threads that run in step: a warp or a wavefront.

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
};

template <class Kernel>
void launch(const Device& device, std::int64_t blocks, const Kernel& kernel,
            int threads = Kernel::most_threads) {
  if (blocks > std::numeric_limits<int>::max()) {
    fail(ErrorCode::invalid_argument, "a kernel of ", blocks, " blocks is too large to launch");
  }
  if (blocks > 0) launch_on_stream(device.stream(), static_cast<int>(blocks), threads, kernel);
}

/// Calls `job` with the device's lane count as a compile-time constant.
template <class Job>
void with_lanes(const Device& device, const Job& job) {
  if constexpr (has_wide_groups) {
    if (properties_of(device).lanes == 64) return job(std::integral_constant<int, 64>{});
  }
  job(std::integral_constant<int, 32>{});
}

template <class To, class From>
WINDROW_ON_GPU To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

template <class T>
WINDROW_ON_GPU T shuffle_down(T value, int distance) {
  struct Parts {
    int word[sizeof(T) / sizeof(int)];
  };
  auto parts = same_bits<Parts>(value);
  WINDROW_UNROLL
  for (int& word : parts.word) word = shuffle_word_down(word, distance);
  return same_bits<T>(parts);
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

/// For an address aligned to the whole of T, as Windrow's own arrays are.
template <class T>
WINDROW_ON_GPU T load_streaming(const T* address) {
  return same_bits<T>(load_words_streaming<sizeof(T)>(address));
}

template <class T>
WINDROW_ON_GPU T load_cached(const T* address) {
  return same_bits<T>(load_words_cached<sizeof(T)>(address));
}

template <class N>
WINDROW_ON_GPU N load_published(const N* address) {
  if constexpr (is_complex<N>) {
    return {load_published_word(&address->re), load_published_word(&address->im)};
  } else {
    return load_published_word(address);
  }
}

/// Element i of an array of the caller's. Complex numbers there may be aligned to their real part
/// only, and then take two loads.
template <bool streaming = false, class N>
WINDROW_ON_GPU N load_callers(const N* array, std::int64_t i) {
  if constexpr (is_complex<N>) {
    if (reinterpret_cast<std::uintptr_t>(array) % sizeof(N) != 0) {
      return {load_cached(&array[i].re), load_cached(&array[i].im)};
    }
  }
  return streaming ? load_streaming(array + i) : load_cached(array + i);
}

}  // namespace windrow::gpu

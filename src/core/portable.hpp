#pragma once

// What lets one function be compiled for the host and for a GPU.

#if defined(__CUDACC__) || defined(__HIP__)
#define WINDROW_ANYWHERE __attribute__((host)) __attribute__((device))
#else
#define WINDROW_ANYWHERE
#endif

/// Marks a lambda that an Executor runs. nvcc must be told; other compilers work it out.
#if defined(__CUDACC__)
#define WINDROW_LAMBDA __attribute__((device))
#else
#define WINDROW_LAMBDA
#endif

/// Marks a function that only the code of an Executor calls, and that may use its teams.
#if WINDROW_COMPILING_FOR_GPU && (defined(__CUDACC__) || defined(__HIP__))
#define WINDROW_HERE __attribute__((device)) inline __attribute__((always_inline))
#else
#define WINDROW_HERE inline __attribute__((always_inline))
#endif

#define WINDROW_INLINE WINDROW_ANYWHERE inline __attribute__((always_inline))

/// For loops on a GPU, where unrolling decides what is in registers. The host's compiler is left
/// alone.
#if defined(__CUDA_ARCH__) || defined(__HIP__)
#define WINDROW_UNROLL _Pragma("unroll")
#define WINDROW_NO_UNROLL _Pragma("unroll 1")
#define WINDROW_UNROLL_BY_4 _Pragma("unroll 4")
#else
#define WINDROW_UNROLL
#define WINDROW_NO_UNROLL
#define WINDROW_UNROLL_BY_4
#endif

/// Expands `each(T)` for every value type, for explicit instantiation.
#define WINDROW_FOR_VALUE_TYPES(each) \
  each(float) each(double) each(std::complex<float>) each(std::complex<double>)

/// Compiles a specialisation of a function template that is not overloaded, as in `sort<int>`.
#define WINDROW_COMPILE(...) template decltype(__VA_ARGS__) __VA_ARGS__;

/// Compiles such a template for every value type.
#define WINDROW_COMPILE_FUNCTION(name)       \
  WINDROW_COMPILE(name<float>)               \
  WINDROW_COMPILE(name<double>)              \
  WINDROW_COMPILE(name<std::complex<float>>) \
  WINDROW_COMPILE(name<std::complex<double>>)

/// Compiles a class template for every value type.
#define WINDROW_COMPILE_CLASS(name)         \
  template class name<float>;               \
  template class name<double>;              \
  template class name<std::complex<float>>; \
  template class name<std::complex<double>>;

namespace windrow {

// Unlike std::min and std::max, these take values, so constants need no address on a GPU.
template <class T>
WINDROW_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
WINDROW_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T, class Divisor>
WINDROW_INLINE constexpr T divide_up(T value, Divisor divisor) {
  return (value + divisor - 1) / divisor;
}

WINDROW_INLINE int count_bits(unsigned long long bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// For bits that are not all zero.
WINDROW_INLINE int trailing_zeros(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// As std::bit_cast, which a GPU cannot call.
template <class To, class From>
WINDROW_INLINE To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

/// The first index in [0, count) for which `holds` is false, given that it is true before there.
template <class Index, class Predicate>
WINDROW_INLINE Index partition_point(Index count, const Predicate& holds) {
  Index low = 0;
  for (Index high = count; low < high;) {
    const Index middle = low + (high - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace windrow

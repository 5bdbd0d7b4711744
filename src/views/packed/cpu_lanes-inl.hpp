// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_PACKED_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_PACKED_CPU_LANES_INL
#undef WINDROW_PACKED_CPU_LANES_INL
#else
#define WINDROW_PACKED_CPU_LANES_INL
#endif

#include "core/arithmetic.hpp"
#include "cpu/targets.hpp"
#include "views/packed/cpu_parts.hpp"

#if WINDROW_HIGHWAY
#include <hwy/highway.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace windrow::packed::HWY_NAMESPACE {

#if WINDROW_HIGHWAY && HWY_NATIVE_FMA

namespace hn = hwy::HWY_NAMESPACE;

/// Operations on `width` numbers in a vector register. A complex number takes two lanes, which
/// `multiply_add` treats as two reals.
template <class N>
class Lanes {
  using Real = RealOf<N>;
  static constexpr int parts = is_complex<N> ? 2 : 1;
  using Tag = hn::CappedTag<Real, std::size_t{widest_panel} * parts>;

 public:
  using Vector = hn::Vec<Tag>;
  static constexpr int width = hn::MaxLanes(Tag{}) / parts;

  HWY_INLINE static Vector all(Real value) { return hn::Set(Tag{}, value); }
  HWY_INLINE static Vector load(const N* from) {
    Vector numbers = hn::LoadU(Tag{}, reinterpret_cast<const Real*>(from));
#if HWY_ARCH_X86
    asm("" : "+v"(numbers.raw));  // Or GCC loads it again for each use.
#endif
    return numbers;
  }
  HWY_INLINE static void store(Vector numbers, N* to) {
    hn::StoreU(numbers, Tag{}, reinterpret_cast<Real*>(to));
  }

  HWY_INLINE static Vector add(Vector a, Vector b) { return hn::Add(a, b); }
  HWY_INLINE static Vector multiply_add(Vector a, Vector b, Vector sum) {
    return hn::MulAdd(a, b, sum);
  }

  /// Zeros all but the numbers in [begin, end) and the real part of number `diagonal`.
  HWY_INLINE static Vector only(int begin, int end, int diagonal, Vector numbers) {
    if (begin <= 0 && end >= width) return numbers;
    const auto kept =
        hn::Or(lanes(begin * parts, end * parts), lanes(diagonal * parts, diagonal * parts + 1));
    return hn::IfThenElseZero(kept, numbers);
  }

  /// Lane i of the result is the sum of the lanes of `vectors[i]`.
  template <int count = width* parts>
  HWY_INLINE static Vector totals(const Vector* vectors) {
    if constexpr (count == 1) {
      return *vectors;
    } else {
      return add_neighbours<count / 2>(totals<count / 2>(vectors),
                                       totals<count / 2>(vectors + count / 2));
    }
  }

  // For complex numbers.

  /// (im, re).
  HWY_INLINE static Vector swapped(Vector numbers) { return hn::Reverse2(Tag{}, numbers); }
  HWY_INLINE static Vector conjugated(Vector numbers) {
    return hn::Xor(numbers, hn::OddEven(hn::SignBit(Tag{}), hn::Zero(Tag{})));
  }
  /// a + i b.
  HWY_INLINE static Vector plus_i_times(Vector a, Vector b) {
    return hn::MulAdd(swapped(b), hn::OddEven(all(1), all(-1)), a);
  }

 private:
  HWY_INLINE static hn::Mask<Tag> lanes(int begin, int end) {
    const Vector index = hn::Iota(Tag{}, 0);
    return hn::And(hn::Ge(index, all(begin)), hn::Lt(index, all(end)));
  }

  /// In groups of `size` lanes: (a0 + a1, b0 + b1, a2 + a3, b2 + b3, ...).
  template <int size>
  HWY_INLINE static Vector add_neighbours(Vector a, Vector b) {
    const Tag tag;
    if constexpr (size == 1) {
      return hn::Add(hn::OddEven(b, a), hn::Reverse2(tag, hn::OddEven(a, b)));
    } else if constexpr (2 * size == width * parts) {
      return hn::Add(hn::ConcatUpperLower(tag, b, a), hn::ConcatLowerUpper(tag, b, a));
    } else if constexpr (size * sizeof(Real) == 16) {
      return hn::Add(hn::OddEvenBlocks(b, a), hn::SwapAdjacentBlocks(hn::OddEvenBlocks(a, b)));
    } else {
      const hn::Repartition<double, Tag> pairs;
      const auto a_pairs = hn::BitCast(pairs, a);
      const auto b_pairs = hn::BitCast(pairs, b);
      return hn::Add(hn::BitCast(tag, hn::OddEven(b_pairs, a_pairs)),
                     hn::BitCast(tag, hn::Reverse2(pairs, hn::OddEven(a_pairs, b_pairs))));
    }
  }
};

#else

/// The same for one number. It does not fuse, which here may take a library call.
template <class N>
struct Lanes {
  using Vector = N;
  static constexpr int width = 1;

  static N all(RealOf<N> value) {
    if constexpr (is_complex<N>) {
      return {value, value};
    } else {
      return value;
    }
  }
  static N load(const N* from) { return *from; }
  static void store(N number, N* to) { *to = number; }

  static N add(N a, N b) { return a + b; }
  static N multiply_add(N a, N b, N sum) {
    if constexpr (is_complex<N>) {
      return {a.re * b.re + sum.re, a.im * b.im + sum.im};
    } else {
      return a * b + sum;
    }
  }

  static N only(int begin, int end, int diagonal, N number) {
    if (begin <= 0 && end > 0) return number;
    if (diagonal != 0) return N{};
    if constexpr (is_complex<N>) number.im = 0;
    return number;
  }

  static N totals(const N* vectors) {
    if constexpr (is_complex<N>) {
      return {vectors[0].re + vectors[0].im, vectors[1].re + vectors[1].im};
    } else {
      return *vectors;
    }
  }

  static N swapped(N number) { return {number.im, number.re}; }
  static N conjugated(N number) { return {number.re, -number.im}; }
  static N plus_i_times(N a, N b) { return {a.re - b.im, a.im + b.re}; }
};

#endif

}  // namespace windrow::packed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

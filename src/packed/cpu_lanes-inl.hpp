// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_PACKED_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_PACKED_CPU_LANES_INL
#undef WINDROW_PACKED_CPU_LANES_INL
#else
#define WINDROW_PACKED_CPU_LANES_INL
#endif

#include "core/arithmetic.hpp"
#include "cpu/targets.hpp"
#include "packed/cpu_parts.hpp"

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
    return hn::LoadU(Tag{}, reinterpret_cast<const Real*>(from));
  }
  HWY_INLINE static void store(Vector numbers, N* to) {
    hn::StoreU(numbers, Tag{}, reinterpret_cast<Real*>(to));
  }

  HWY_INLINE static Vector multiply(Vector a, Vector b) { return hn::Mul(a, b); }
  HWY_INLINE static Vector multiply_add(Vector a, Vector b, Vector sum) {
    return hn::MulAdd(a, b, sum);
  }

  /// Zeros all numbers but those in [begin, end).
  HWY_INLINE static Vector only(int begin, int end, Vector numbers) {
    if (begin > 0) numbers = hn::IfThenZeroElse(hn::FirstN(Tag{}, begin * parts), numbers);
    if (end < width) numbers = hn::IfThenElseZero(hn::FirstN(Tag{}, end * parts), numbers);
    return numbers;
  }

  HWY_INLINE static N total(Vector numbers) { return total_of(Tag{}, numbers); }

  // For complex numbers.

  /// (im, re).
  HWY_INLINE static Vector swapped(Vector numbers) { return hn::Reverse2(Tag{}, numbers); }
  /// a + i b.
  HWY_INLINE static Vector plus_i_times(Vector a, Vector b) {
    return hn::MulAdd(swapped(b), hn::OddEven(all(1), all(-1)), a);
  }
  /// (a.re + a.im, b.re - b.im).
  HWY_INLINE static Vector sum_and_difference(Vector a, Vector b) {
    return hn::MulAdd(hn::OddEven(b, a), hn::OddEven(all(-1), all(1)), swapped(hn::OddEven(a, b)));
  }

 private:
  template <class D>
  HWY_INLINE static N total_of(D tag, hn::Vec<D> numbers) {
    if constexpr (hn::MaxLanes(D{}) == parts) {
      N number;
      hn::StoreU(numbers, tag, reinterpret_cast<Real*>(&number));
      return number;
    } else {
      const hn::Half<D> half;
      return total_of(half, hn::Add(hn::LowerHalf(half, numbers), hn::UpperHalf(half, numbers)));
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

  static N multiply(N a, N b) {
    if constexpr (is_complex<N>) {
      return {a.re * b.re, a.im * b.im};
    } else {
      return a * b;
    }
  }
  static N multiply_add(N a, N b, N sum) { return multiply(a, b) + sum; }

  static N only(int begin, int end, N number) { return begin <= 0 && end > 0 ? number : N{}; }
  static N total(N number) { return number; }

  static N swapped(N number) { return {number.im, number.re}; }
  static N plus_i_times(N a, N b) { return {a.re - b.im, a.im + b.re}; }
  static N sum_and_difference(N a, N b) { return {a.re + a.im, b.re - b.im}; }
};

#endif

}  // namespace windrow::packed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_CPU_LANE_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_CPU_LANE_SUMS_INL
#undef WINDROW_CPU_LANE_SUMS_INL
#else
#define WINDROW_CPU_LANE_SUMS_INL
#endif

#include <cstdint>
#include <type_traits>

#include "core/arithmetic.hpp"
#include "cpu/targets.hpp"

#if WINDROW_HIGHWAY
#include <hwy/highway.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace windrow::cpu::HWY_NAMESPACE {

#if WINDROW_HIGHWAY && HWY_NATIVE_FMA

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr bool has_vectors = true;
inline constexpr int vector_bytes = HWY_MAX_BYTES;

/// `height` running sums in vector registers. A complex number takes two lanes. Values of a
/// type V are multiplied as by `fused_widened`.
template <class N, int height>
class LaneSums {
  using Real = RealOf<N>;
  static constexpr int parts = is_complex<N> ? 2 : 1;
  using Tag = hn::CappedTag<Real, std::size_t{height} * parts>;
  using Vector = hn::Vec<Tag>;
  static constexpr int per_vector = hn::MaxLanes(Tag{}) / parts;
  static constexpr int vectors = height / per_vector;

 public:
  HWY_INLINE LaneSums() : LaneSums(false) {}
  HWY_INLINE explicit LaneSums(bool conjugate) {
    conjugate_values(conjugate);
    for (Vector& sum : sums_) sum = hn::Zero(Tag{});
  }

  HWY_INLINE void conjugate_values(bool conjugate) {
    const Vector of_real_parts = hn::OddEven(hn::Zero(Tag{}), hn::SignBit(Tag{}));
    flip_ = hn::Xor(of_real_parts, hn::Set(Tag{}, conjugate ? -Real{} : Real{}));
  }

  /// Adds values[lane] times *factor(lane) to each lane's sum.
  template <class V, class Factor>
  HWY_INLINE void add_gathered(const V* values, const Factor& factor) {
    for (int v = 0; v < vectors; ++v)
      add<V>(v, load(values, v), gather(Tag{}, factor, v * per_vector));
  }

  template <class Value, class Factor>
  HWY_INLINE void add_both_gathered(const Value& value, const Factor& factor) {
    for (int v = 0; v < vectors; ++v) {
      add(v, gather(Tag{}, value, v * per_vector), gather(Tag{}, factor, v * per_vector));
    }
  }

  template <class V>
  HWY_INLINE void add_contiguous(const V* values, const N* factors) {
    for (int v = 0; v < vectors; ++v) add<V>(v, load(values, v), load(factors, v));
  }

  /// The same, but the lanes before `first` add nothing, whatever their numbers are.
  HWY_INLINE void add_from_lane(int first, const N* values, const N* factors) {
    for (int v = 0; v < vectors; ++v) {
      const auto skipped = lanes_before(first, v);
      add(v, hn::IfThenZeroElse(skipped, load(values, v)),
          hn::IfThenZeroElse(skipped, load(factors, v)));
    }
  }

  /// Adds values[lane] times the one `factor` to each lane's sum.
  HWY_INLINE void add_scaled(const N* values, const N* factor) {
    for (int v = 0; v < vectors; ++v) add(v, load(values, v), broadcast(factor));
  }

  /// Adds the one `value` times factors[lane].
  HWY_INLINE void add_multiple(N value, const N* factors) {
    for (int v = 0; v < vectors; ++v) add(v, load(value, v), load(factors, v));
  }

  /// Adds values[lane] times *factor(i) for the lanes from firsts[i] on. Those ascend from 0.
  template <class V, int groups, class Factor>
  HWY_INLINE void add_grouped(const V* values, const int (&firsts)[groups], const Factor& factor) {
    for (int v = 0; v < vectors; ++v) {
      Vector factors = broadcast(factor(groups - 1));
      for (int i = groups - 1; i > 0; --i) {
        factors = hn::IfThenElse(lanes_before(firsts[i], v), broadcast(factor(i - 1)), factors);
      }
      add<V>(v, load(values, v), factors);
    }
  }

  /// Adds values[lane] times factors[lane] where a lane's mask has `bit`. A complex lane has its
  /// mask twice. `values` may also be one number, for all lanes.
  template <class Values>
  HWY_INLINE void add_where(const BitsOf<Real>* masks, BitsOf<Real> bit, Values values,
                            const N* factors) {
    const hn::RebindToSigned<Tag> bits;
    for (int v = 0; v < vectors; ++v) {
      const auto has_bit =
          hn::TestBit(hn::LoadU(bits, masks + v * per_vector * parts), hn::Set(bits, bit));
      const Vector before = sums_[v];
      add<std::remove_pointer_t<Values>>(v, load(values, v), load(factors, v));
      sums_[v] = hn::IfThenElse(hn::RebindMask(Tag{}, has_bit), sums_[v], before);
    }
  }

  HWY_INLINE void add(const N* terms) {
    for (int v = 0; v < vectors; ++v) sums_[v] = hn::Add(sums_[v], load(terms, v));
  }

  HWY_INLINE void add(const LaneSums& other) {
    for (int v = 0; v < vectors; ++v) sums_[v] = hn::Add(sums_[v], other.sums_[v]);
  }

  /// The sum of all lanes: the upper half is added to the lower until one is left.
  HWY_INLINE N total() const {
    LaneSums folded = *this;
    for (int half = vectors / 2; half > 0; half /= 2) {
      for (int v = 0; v < half; ++v)
        folded.sums_[v] = hn::Add(folded.sums_[v], folded.sums_[v + half]);
    }
    return fold(Tag{}, folded.sums_[0]);
  }

  HWY_INLINE void store(N* out) const {
    for (int v = 0; v < vectors; ++v) {
      hn::StoreU(sums_[v], Tag{}, reinterpret_cast<Real*>(out + v * per_vector));
    }
  }

 private:
  template <class D, class From>
  HWY_INLINE static hn::Vec<D> load_widened(D tag, const From* reals) {
    if constexpr (std::is_same_v<From, Real>) {
      return hn::LoadU(tag, reals);
    } else {
      return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<From, D>{}, reals));
    }
  }

  /// A real number fills both parts of a complex lane.
  template <class V>
  HWY_INLINE static Vector load(const V* numbers, int v) {
    const auto* reals = reinterpret_cast<const RealOf<V>*>(numbers + v * per_vector);
    if constexpr (is_complex<V> == is_complex<N>) {
      return load_widened(Tag{}, reals);
    } else {
      const auto halves = hn::ShiftRight<1>(hn::Iota(hn::RebindToUnsigned<Tag>{}, 0));
      return hn::TableLookupLanes(hn::ZeroExtendVector(Tag{}, load_widened(hn::Half<Tag>{}, reals)),
                                  hn::IndicesFromVec(Tag{}, halves));
    }
  }

  HWY_INLINE static Vector load(Real number, int /*v*/) { return hn::Set(Tag{}, number); }
  HWY_INLINE static Vector load(Complex<Real> number, int /*v*/) { return broadcast(&number); }

  HWY_INLINE static auto lanes_before(int lane, int v) {
    return hn::FirstN(Tag{}, larger(lane - v * per_vector, 0) * parts);
  }

  HWY_INLINE static Vector broadcast(const N* number) {
    if constexpr (is_complex<N>) {
      return hn::OddEven(hn::Set(Tag{}, number->im), hn::Set(Tag{}, number->re));
    } else {
      return hn::Set(Tag{}, *number);
    }
  }

  template <class D>
  HWY_INLINE static N fold(D tag, hn::Vec<D> sums) {
    if constexpr (hn::MaxLanes(D{}) == parts) {
      N total;
      hn::StoreU(sums, tag, reinterpret_cast<Real*>(&total));
      return total;
    } else {
      const hn::Half<D> half;
      return fold(half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
    }
  }

  template <class V = N>
  HWY_INLINE void add(int v, Vector a, Vector x) {
    if constexpr (is_complex<V>) {
      const Vector with_real = hn::MulAdd(hn::DupEven(a), x, sums_[v]);
      sums_[v] = hn::MulAdd(hn::Xor(hn::DupOdd(a), flip_), hn::Reverse2(Tag{}, x), with_real);
    } else {
      sums_[v] = hn::MulAdd(a, x, sums_[v]);
    }
  }

  /// Plain loads, since the gather instruction made products a quarter slower on AMD Zen 3.
  template <class D, class Factor>
  HWY_INLINE static hn::Vec<D> gather(D tag, const Factor& factor, int lane) {
    constexpr int numbers = hn::MaxLanes(D{}) / parts;
    if constexpr (numbers == 1) {
      return hn::LoadU(tag, reinterpret_cast<const Real*>(factor(lane)));
    } else {
      const hn::Half<D> half;
      return hn::Combine(tag, gather(half, factor, lane + numbers / 2), gather(half, factor, lane));
    }
  }

  Vector sums_[vectors];
  Vector flip_;  ///< The signs of (-im, im), or of their conjugates.
};

#else

inline constexpr bool has_vectors = false;
inline constexpr int vector_bytes = 0;

/// The same in plain C++. It fuses even where that takes a library call, so as to give the same
/// bits. Unrolling such calls would only slow the build.
template <class N, int height>
class LaneSums {
 public:
  LaneSums() = default;
  explicit LaneSums(bool conjugate) : conjugate_(conjugate) {}

  void conjugate_values(bool conjugate) { conjugate_ = conjugate; }

  template <class Value, class Factor>
  void add_both_gathered(const Value& value, const Factor& factor) {
#pragma GCC unroll 1
    for (int lane = 0; lane < height; ++lane) add(lane, *value(lane), *factor(lane));
  }

  template <class V, class Factor>
  void add_gathered(const V* values, const Factor& factor) {
    add_both_gathered([=](int lane) { return values + lane; }, factor);
  }

  template <class V>
  void add_contiguous(const V* values, const N* factors) {
    add_gathered(values, [=](int lane) { return factors + lane; });
  }

  void add_from_lane(int first, const N* values, const N* factors) {
    for (int lane = first; lane < height; ++lane) add(lane, values[lane], factors[lane]);
  }

  void add_scaled(const N* values, const N* factor) {
    add_gathered(values, [=](int /*lane*/) { return factor; });
  }

  void add_multiple(N value, const N* factors) {
    add_both_gathered([&](int /*lane*/) { return &value; },
                      [=](int lane) { return factors + lane; });
  }

  template <class V, int groups, class Factor>
  void add_grouped(const V* values, const int (&firsts)[groups], const Factor& factor) {
#pragma GCC unroll 1
    for (int lane = 0, i = 0; lane < height; ++lane) {
      if (i + 1 < groups && firsts[i + 1] == lane) ++i;
      add(lane, values[lane], *factor(i));
    }
  }

  template <class Values>
  void add_where(const BitsOf<RealOf<N>>* masks, BitsOf<RealOf<N>> bit, Values values,
                 const N* factors) {
#pragma GCC unroll 1
    for (int lane = 0; lane < height; ++lane) {
      if ((masks[is_complex<N> ? 2 * lane : lane] & bit) == 0) continue;
      if constexpr (std::is_pointer_v<Values>) {
        add(lane, values[lane], factors[lane]);
      } else {
        add(lane, values, factors[lane]);
      }
    }
  }

  void add(const N* terms) {
    for (int lane = 0; lane < height; ++lane) sums_[lane] = sums_[lane] + terms[lane];
  }

  void add(const LaneSums& other) { add(other.sums_); }

  N total() const {
    LaneSums folded = *this;
    for (int half = height / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane)
        folded.sums_[lane] = folded.sums_[lane] + folded.sums_[lane + half];
    }
    return folded.sums_[0];
  }

  void store(N* out) const {
    for (int lane = 0; lane < height; ++lane) out[lane] = sums_[lane];
  }

 private:
  template <class V>
  void add(int lane, V value, N factor) {
    sums_[lane] = fused_widened(conjugate_if(conjugate_, value), factor, sums_[lane]);
  }

  N sums_[height]{};
  bool conjugate_ = false;
};

#endif

}  // namespace windrow::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

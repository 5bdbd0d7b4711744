// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(WINDROW_CPU_LANE_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WINDROW_CPU_LANE_SUMS_INL
#undef WINDROW_CPU_LANE_SUMS_INL
#else
#define WINDROW_CPU_LANE_SUMS_INL
#endif

#include <cstdint>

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

/// Whether the indices count up by one.
template <int height>
HWY_INLINE bool are_consecutive(const std::int32_t* indices) {
  const hn::CappedTag<std::int32_t, height> tag;
  bool all = true;
  for (int i = 0; i < height; i += hn::MaxLanes(tag)) {
    const auto firsts = hn::Sub(hn::LoadU(tag, indices + i), hn::Iota(tag, i));
    all = all && hn::AllTrue(tag, hn::Eq(firsts, hn::Set(tag, indices[0])));
  }
  return all;
}

/// `height` running sums in vector registers. A complex number takes two lanes.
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
    const Vector sign = hn::SignBit(Tag{});
    flip_ = conjugate ? hn::OddEven(sign, hn::Zero(Tag{})) : hn::OddEven(hn::Zero(Tag{}), sign);
    for (Vector& sum : sums_) sum = hn::Zero(Tag{});
  }

  /// Adds values[lane] times *factor(lane) to each lane's sum.
  template <class Factor>
  HWY_INLINE void add_gathered(const N* values, const Factor& factor) {
    for (int v = 0; v < vectors; ++v)
      add(v, load(values, v), gather(Tag{}, factor, v * per_vector));
  }

  template <class Value, class Factor>
  HWY_INLINE void add_both_gathered(const Value& value, const Factor& factor) {
    for (int v = 0; v < vectors; ++v) {
      add(v, gather(Tag{}, value, v * per_vector), gather(Tag{}, factor, v * per_vector));
    }
  }

  HWY_INLINE void add_contiguous(const N* values, const N* factors) {
    for (int v = 0; v < vectors; ++v) add(v, load(values, v), load(factors, v));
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

  /// The same with one factor for the lanes before `split`, and another for the rest.
  HWY_INLINE void add_scaled(const N* values, int split, const N* before, const N* rest) {
    for (int v = 0; v < vectors; ++v) {
      add(v, load(values, v),
          hn::IfThenElse(lanes_before(split, v), broadcast(before), broadcast(rest)));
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
  HWY_INLINE static Vector load(const N* numbers, int v) {
    return hn::LoadU(Tag{}, reinterpret_cast<const Real*>(numbers + v * per_vector));
  }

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

  HWY_INLINE void add(int v, Vector a, Vector x) {
    if constexpr (is_complex<N>) {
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

template <int height>
bool are_consecutive(const std::int32_t* indices) {
  for (int i = 1; i < height; ++i) {
    if (indices[i] != std::int64_t{indices[0]} + i) return false;
  }
  return true;
}

/// The same in plain C++. It fuses even where that takes a library call, so as to give the same
/// bits.
template <class N, int height>
class LaneSums {
 public:
  LaneSums() = default;
  explicit LaneSums(bool conjugate) : conjugate_(conjugate) {}

  template <class Value, class Factor>
  void add_both_gathered(const Value& value, const Factor& factor) {
    for (int lane = 0; lane < height; ++lane) {
      sums_[lane] = fused(conjugate_if(conjugate_, *value(lane)), *factor(lane), sums_[lane]);
    }
  }

  template <class Factor>
  void add_gathered(const N* values, const Factor& factor) {
    add_both_gathered([=](int lane) { return values + lane; }, factor);
  }

  void add_contiguous(const N* values, const N* factors) {
    add_gathered(values, [=](int lane) { return factors + lane; });
  }

  void add_from_lane(int first, const N* values, const N* factors) {
    for (int lane = first; lane < height; ++lane) {
      sums_[lane] = fused(conjugate_if(conjugate_, values[lane]), factors[lane], sums_[lane]);
    }
  }

  void add_scaled(const N* values, const N* factor) {
    add_gathered(values, [=](int /*lane*/) { return factor; });
  }

  void add_scaled(const N* values, int split, const N* before, const N* rest) {
    add_gathered(values, [=](int lane) { return lane < split ? before : rest; });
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
  N sums_[height]{};
  bool conjugate_ = false;
};

#endif

}  // namespace windrow::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#pragma once

// A short cut for plain vectors of a few hundred elements, as small integrators have. It needs no
// Device, and runs the same operations as the long way. Any call that is unusual, or that should
// fail, takes the long way.

#include <cstdint>
#include <initializer_list>

#include "content.hpp"
#include "vector/cpu/short_passes.hpp"
#include "vector/maps.hpp"
#include "vector/reductions.hpp"

namespace windrow::nvector {

/// Its length, or 0 if it is not short and plain.
WINDROW_INLINE std::int64_t short_length(N_Vector v) {
  if (v == nullptr || v->content == nullptr || v->ops->nvgetvectorid != N_VGetVectorID_Serial)
    return 0;
  const std::int64_t length = NV_LENGTH_S(v);
  return NV_DATA_S(v) != nullptr && length > 0 && length <= vector::longest_short ? length : 0;
}

/// For short vectors of this length.
WINDROW_INLINE bool overlap_partly(std::int64_t length, N_Vector one, N_Vector other) {
  const auto reach = static_cast<std::uintptr_t>(length) * sizeof(Real) - 1;
  const std::uintptr_t gap = reinterpret_cast<std::uintptr_t>(NV_DATA_S(one)) -
                             reinterpret_cast<std::uintptr_t>(NV_DATA_S(other));
  return gap + reach <= 2 * reach && gap != 0;
}

/// Their common length, or 0 unless all are short, and the same as the first or apart from it.
template <class... More>
WINDROW_INLINE std::int64_t short_length(N_Vector output, N_Vector input, More... more) {
  const std::int64_t length = short_length(output);
  const auto fits = [&](N_Vector v) {
    return short_length(v) == length && !overlap_partly(length, output, v);
  };
  return length > 0 && fits(input) && (fits(more) && ...) ? length : 0;
}

struct Vectors {
  N_Vector* first;
  int count;

  N_Vector* begin() const { return first; }
  N_Vector* end() const { return first + count; }
};

/// The checks compare every pair.
inline constexpr int most_short_vectors = 16;

/// The same for arrays, none of which may be empty.
WINDROW_INLINE std::int64_t short_length(std::initializer_list<Vectors> inputs, Vectors outputs) {
  const auto is_usual = [](Vectors list) {
    return list.first != nullptr && list.count > 0 && list.count <= most_short_vectors;
  };
  const std::int64_t length = is_usual(outputs) ? short_length(*outputs.first) : 0;
  const auto fits = [&](Vectors list) {
    for (N_Vector v : list) {
      if (short_length(v) != length) return false;
    }
    for (N_Vector v : list) {
      for (N_Vector output : outputs) {
        if (overlap_partly(length, output, v)) return false;
      }
    }
    return true;
  };
  if (length == 0 || !fits(outputs)) return 0;
  for (const Vectors list : inputs) {
    if (list.first != outputs.first && !(is_usual(list) && fits(list))) return 0;
  }
  return length;
}

inline const cpu::Isa usual_isa = cpu::best_isa();

/// `make()` returns an operation. Made in the kernel, its members stay in registers.
template <class Make>
void map_short(std::int64_t length, const Make& make) {
  cpu::run_compiled_for(usual_isa, [=] { vector::map_short(length, make()); });
}

/// The same for `make(result)`.
template <class Make>
Real reduce_short(std::int64_t length, const Make& make) {
  Real result = 0;
  cpu::run_compiled_for(usual_isa, [=, &result] { vector::reduce_short(length, make(&result)); });
  return result;
}

inline void fill_short(std::int64_t length, Real c, N_Vector z) {
  map_short(length, [=] { return vector::Fill<Real>{{nullptr, {c}}, {nullptr, {NV_DATA_S(z)}}}; });
}

inline void scale_short(std::int64_t length, Real c, N_Vector x, N_Vector z) {
  map_short(length, [=] {
    return vector::Scale<Real>{
        {nullptr, {c}}, {nullptr, {NV_DATA_S(x)}}, {nullptr, {NV_DATA_S(z)}}};
  });
}

inline void scale_add_short(std::int64_t length, Real c, N_Vector x, N_Vector y, N_Vector z) {
  map_short(length, [=] {
    return vector::ScaleAdd<Real>{1,
                                  false,
                                  {nullptr, {c}},
                                  {nullptr, {NV_DATA_S(x)}},
                                  {nullptr, {NV_DATA_S(y)}},
                                  {nullptr, {NV_DATA_S(z)}}};
  });
}

inline void linear_sum_short(std::int64_t length, Real a, N_Vector x, Real b, N_Vector y,
                             N_Vector z) {
  map_short(length, [=] {
    return vector::LinearSum<Real>{{nullptr, {a}},
                                   {nullptr, {b}},
                                   {nullptr, {NV_DATA_S(x)}},
                                   {nullptr, {NV_DATA_S(y)}},
                                   {nullptr, {NV_DATA_S(z)}}};
  });
}

inline void combine_short(std::int64_t length, const Real* c, Vectors X, N_Vector z) {
  const Real* terms[most_short_vectors];
  for (int k = 0; k < X.count; ++k) terms[k] = NV_DATA_S(X.first[k]);
  map_short(length, [=, &terms] {
    return vector::Combination<Real>{X.count, {c, {}}, {terms, {}}, {nullptr, {NV_DATA_S(z)}}};
  });
}

inline Real dot_short(std::int64_t length, N_Vector x, N_Vector y) {
  return reduce_short(length, [=](Real* result) {
    return vector::Dots<Real>{{}, NV_DATA_S(x), {nullptr, {NV_DATA_S(y)}}, result};
  });
}

inline Real weigh_short(std::int64_t length, N_Vector x, N_Vector w, const Real* mask,
                        std::int64_t mean_over) {
  return reduce_short(length, [=](Real* result) {
    return vector::WeightedSquares<Real>{
        {},   {nullptr, {NV_DATA_S(x)}},    {nullptr, {NV_DATA_S(w)}},
        mask, static_cast<Real>(mean_over), result};
  });
}

}  // namespace windrow::nvector

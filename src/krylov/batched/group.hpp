#pragma once

// What a method is written in: vectors and operations for all the systems of one crew. Every lane
// does the same arithmetic, and none reads another's numbers, so a system's bits are its own.

#include <cstdint>

#include "core/scalars.hpp"

#if WINDROW_COMPILING_FOR_GPU
#include "krylov/batched/gpu_crew.hpp"
#else
#include "krylov/batched/cpu_crew.hpp"
#endif

namespace windrow::batch::WINDROW_CREWS {

template <class N>
class Group {
 public:
  using Real = RealOf<N>;
  static constexpr int lanes = Crew<N>::lanes;
  /// Element i of a sum goes to partial sum i modulo this, and those are added pairwise.
  static constexpr int partial_sums = 8;

  /// One for each lane.
  template <class Value>
  struct Each {
    /// Clang keeps a lone bool in memory unless it is padded.
    alignas(int) alignas(Value) Value of[lanes];

    WINDROW_HERE Value& operator[](int lane) { return of[lane]; }
    WINDROW_HERE Value operator[](int lane) const { return of[lane]; }
  };

  struct Vector {
    N* first;
    typename Crew<N>::Stride stride;

    WINDROW_HERE N& operator()(int i, int lane) const { return first[i * stride + lane]; }
    WINDROW_HERE Vector from(int i) const { return {first + i * stride, stride}; }
  };

  WINDROW_HERE Group(const Crew<N>& own_crew, const Systems<N>& all)
      : crew(own_crew),
        A(all),
        values(stored(A.values, A.entries)),
        unused_{crew.room, crew.stride} {}

  const Crew<N> crew;
  const Systems<N>& A;
  const Vector values;

  /// The lanes past the last system repeat it, and write no result.
  WINDROW_HERE bool is_real(int lane) const { return crew.first_system + lane < A.count; }
  WINDROW_HERE std::int64_t system(int lane) const {
    return smaller(crew.first_system + lane, A.count - 1);
  }

  /// The crew's part of an array that is stored in groups, with so many numbers for each system.
  WINDROW_HERE Vector stored(N* all, std::int64_t each) const {
    Vector own{
        all + crew.first_system / group_size * group_size * each + crew.first_system % group_size,
        {}};
    if constexpr (lanes == 1) own.stride = group_size;
    return own;
  }

  WINDROW_HERE Vector take(int numbers) {
    const Vector taken = unused_;
    unused_ = unused_.from(numbers);
    return taken;
  }
  WINDROW_HERE Vector take_vector() { return take(A.rows); }

  template <class Make>
  WINDROW_HERE static auto each(const Make& make) {
    Each<decltype(make(0))> made;
    Crew<N>::in_lanes([&](int lane) { made[lane] = make(lane); });
    return made;
  }

  WINDROW_HERE bool any(const Each<bool>& holds) const {
    bool found = false;
    for (int lane = 0; lane < lanes; ++lane) found |= holds[lane];
    return crew.any(found);
  }

  /// The workers share `body(i)`, and wait for each other.
  template <class Body>
  WINDROW_HERE void share(int first, int end, const Body& body) const {
    WINDROW_NO_UNROLL
    for (int i = first + crew.worker(); i < end; i += crew.workers()) body(i);
    crew.sync();
  }

  template <class Body>
  WINDROW_HERE void for_each(int count, const Body& body) const {
    share(0, count, [&](int i) { crew.in_lanes([&](int lane) { body(i, lane); }); });
  }
  template <class Element>
  WINDROW_HERE void set(Vector vector, const Element& element) const {
    for_each(A.rows, [&](int i, int lane) { vector(i, lane) = element(i, lane); });
  }

  /// `step(i, lane, value)` for each i in turn.
  template <class Value, class Step>
  WINDROW_HERE static Each<Value> fold(const Each<Value>& start, int first, int end, int apart,
                                       const Step& step) {
    Each<Value> values;
    Crew<N>::in_lanes([&](int lane) { values[lane] = start[lane]; });
    WINDROW_UNROLL_BY_4
    for (int i = first; i < end; i += apart)
      Crew<N>::in_lanes([&](int lane) { values[lane] = step(i, lane, values[lane]); });
    return values;
  }

  /// Calls `finish(row, lane, sum)` for each row of A x, which is summed from left to right.
  template <class Finish>
  WINDROW_HERE void multiply(Vector x, const Finish& finish) const {
    share(0, A.rows, [&](int row) {
      const Each<N> sums =
          fold(Each<N>{}, A.offsets[row], A.offsets[row + 1], 1, [&](int e, int lane, N sum) {
            return fused(values(e, lane), x(A.columns[e], lane), sum);
          });
      crew.in_lanes([&](int lane) { finish(row, lane, sums[lane]); });
    });
  }
  WINDROW_HERE void multiply(Vector x, Vector y) const {
    multiply(x, [&](int row, int lane, N sum) { y(row, lane) = sum; });
  }

  /// Only a job that has called this may take sums.
  WINDROW_HERE void take_room_for_sums() { partials_ = take(partial_sums); }

  WINDROW_HERE Each<N> dot(Vector x, Vector y) const {
    return reduce<N>(
        [&](int i, int lane, N sum) { return fused(conjugate(x(i, lane)), y(i, lane), sum); },
        [](N a, N b) { return a + b; });
  }

  /// The 2-norm of `element(i, lane)`, for elements that are about 1 at most.
  template <class Element>
  WINDROW_HERE Each<Real> norm(const Element& element) const {
    const auto add = [&](int i, int lane, Real sum) {
      const N value = element(i, lane);
      return real_part(fused(conjugate(value), value, from_real<N>(sum)));
    };
    const Each<Real> squares = reduce<Real>(add, [](Real a, Real b) { return a + b; });
    return each([&](int lane) { return square_root(squares[lane]); });
  }

  /// It overlooks a NaN.
  template <class Element>
  WINDROW_HERE Each<Real> largest(const Element& element) const {
    return reduce<Real>(
        [&](int i, int lane, Real most) { return larger(most, rough_modulus(element(i, lane))); },
        [](Real a, Real b) { return larger(a, b); });
  }

 private:
  template <class Sum, class Step, class Combine>
  WINDROW_HERE Each<Sum> reduce(const Step& step, const Combine& combine) const {
    const auto partial = [&](int part, int lane) -> Sum& {
      return reinterpret_cast<Sum&>(partials_(part, lane));
    };
    share(0, partial_sums, [&](int part) {
      const Each<Sum> sums = fold(Each<Sum>{}, part, A.rows, partial_sums, step);
      crew.in_lanes([&](int lane) { partial(part, lane) = sums[lane]; });
    });
    const Each<Sum> totals = each([&](int lane) {
      const auto pair = [&](int part) {
        return combine(partial(part, lane), partial(part + 1, lane));
      };
      return combine(combine(pair(0), pair(2)), combine(pair(4), pair(6)));
    });
    crew.sync();
    return totals;
  }

  Vector unused_;
  Vector partials_{};
};

}  // namespace windrow::batch::WINDROW_CREWS

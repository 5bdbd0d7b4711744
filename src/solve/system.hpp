#pragma once

#include <cmath>
#include <cstdint>

#include "solve/preconditioner_state.hpp"
#include "solve/scaling.hpp"
#include "solve/steps.hpp"
#include "vector/backend.hpp"
#include "windrow/vector.hpp"

namespace windrow::solve {

/// The matrix, the preconditioner and the device, in the terms in which a method is written.
template <class T>
class System {
  using N = Number<T>;
  using Real = RealOf<T>;

 public:
  System(const Device& on, const Operator<T>& matrix, const Preconditioner<T>& preconditioner)
      : device(on),
        A(detail::OperatorState<T>::of(matrix)),
        M(detail::PreconditionerState<T>::of(preconditioner)),
        size(A.size()),
        progress(on, 1),
        matrix_(matrix),
        preconditioner_(preconditioner),
        tile_sums_(on, divide_up(size, vector::tile_length), uninitialized) {}

  const Device device;
  /// As the caller gave them. A method calls `multiply` and `precondition`, which scale them.
  const detail::OperatorState<T>& A;
  const detail::PreconditionerState<T>& M;
  const std::int64_t size;
  Array<Progress<Real>> progress;
  /// It may change between rounds.
  Scaling<Real> scaling;

  bool is_preconditioned() const { return has_jacobi() || M.general() != nullptr; }
  /// Otherwise it is the identity, or Jacobi, which the steps apply on their way.
  bool preconditions_apart() const {
    return M.general() != nullptr || (has_jacobi() && !scaling.is_identity());
  }

  /// For one round.
  Step<N> step() {
    return {progress.data(),
            preconditions_apart() ? nullptr : as_numbers(M.inverse_diagonal().data())};
  }
  Out<T> view(N* vector) const { return {reinterpret_cast<T*>(vector), size, device.memory()}; }

  template <class Value>
  void set(Value* target, const Value& value) const {
    state_of(device).upload(target, &value, sizeof(Value));
  }

  /// Each runs a step that reads or writes so many vectors, for each of its items.
  template <class Operation>
  void map(const Operation& operation, int vectors) const {
    vector::map(device, {.length = size, .vectors_per_item = vectors, .in_place = true}, operation);
  }
  template <class Operation>
  void reduce(const Operation& operation, int vectors, int items = 1) const {
    vector::reduce(device, {size, items, items, vectors}, operation);
  }
  void for_each(const Elementwise<N>& map) const { backend<T>(device).for_each(device, size, map); }

  /// y = A x.
  void multiply(N* x, N* y) {
    if (scaling.is_identity()) return A.apply(device, view(x), view(y));
    A.apply(device, view(rescale(x, scaling.of_A, scaling.right, scaled_input())), view(y));
    rescale(y, scaling.of_A, scaling.left, y);
  }

  /// Returns M r, which is in `room` unless M is the identity.
  N* precondition(N* r, N* room) {
    if (!is_preconditioned()) return r;
    const bool is_scaled = !scaling.is_identity();
    M.apply(device, view(is_scaled ? rescale(r, scaling.of_M, -scaling.left, scaled_input()) : r),
            view(room));
    return is_scaled ? rescale(room, scaling.of_M, -scaling.right, room) : room;
  }

  /// z = M r, unless the step before has seen to that.
  void precondition_unless_fused(N* r, N* z) {
    if (preconditions_apart()) precondition(r, z);
  }

  /// The same two, which then give `other` · y and y · y to `then`.
  template <class Then>
  void multiply(N* x, N* y, const N* other, const Then& then) {
    if (apply_with_dots(&A, x, y, other, then)) return;
    multiply(x, y);
    reduce(Dots<N, Then>{then, {}, other, y}, 2);
  }
  template <class Then>
  void precondition(N* r, N* room, const N* other, const Then& then) {
    if (apply_with_dots(M.general(), r, room, other, then)) return;
    reduce(Dots<N, Then>{then, {}, other, precondition(r, room)}, 2);
  }

  /// Returns y = 2^exponent W^power x, for the roots W of the scaling.
  N* rescale(const N* x, int exponent, int power, N* y) const {
    for_each(Rescale<N>{x, std::ldexp(Real{1}, exponent), scaling.roots, power, y});
    return y;
  }

 private:
  bool has_jacobi() const { return M.inverse_diagonal().size() > 0; }

  /// Does nothing, and says so, unless the product can take the dots on its way.
  template <class Then>
  bool apply_with_dots(const detail::OperatorState<T>* map, N* x, N* y, const N* other,
                       const Then& then) {
    if (map == nullptr || !scaling.is_identity() ||
        !map->apply_with_dots(device, view(x), view(y), {other, tile_sums_.data()})) {
      return false;
    }
    vector::add_tiles(device, tile_sums_.size(), tile_sums_.data(),
                      Dots<N, Then>{then, {}, other, y});
    return true;
  }

  /// Few systems are scaled, so it is made when first needed.
  N* scaled_input() {
    if (scaled_input_.size() == 0) scaled_input_ = {device, size, uninitialized};
    return scaled_input_.data();
  }

  Operator<T> matrix_;
  Preconditioner<T> preconditioner_;
  Array<DotAndSquare<N>> tile_sums_;
  Array<N> scaled_input_;
};

}  // namespace windrow::solve

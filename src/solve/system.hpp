#pragma once

#include <cstdint>

#include "solve/preconditioner_state.hpp"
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
  const detail::OperatorState<T>& A;
  const detail::PreconditionerState<T>& M;
  const std::int64_t size;
  Array<Progress<Real>> progress;

  bool has_jacobi() const { return M.inverse_diagonal().size() > 0; }
  bool is_preconditioned() const { return has_jacobi() || M.general() != nullptr; }

  Step<N> step() { return {progress.data(), as_numbers(M.inverse_diagonal().data())}; }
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

  void apply(const detail::OperatorState<T>& matrix, N* x, N* y) const {
    matrix.apply(device, view(x), view(y));
  }

  /// The same, and then gives `other` · y and y · y to `then`.
  template <class Then>
  void apply(const detail::OperatorState<T>& matrix, N* x, N* y, const N* other, const Then& then) {
    if (matrix.apply_with_dots(device, view(x), view(y), {other, tile_sums_.data()})) {
      vector::add_tiles(device, tile_sums_.size(), tile_sums_.data(),
                        Dots<N, Then>{then, {}, other, y});
    } else {
      apply(matrix, x, y);
      take_dots(other, y, then);
    }
  }

  template <class Then>
  void take_dots(const N* other, const N* y, const Then& then) const {
    reduce(Dots<N, Then>{then, {}, other, y}, 2);
  }

  /// Returns M r, which is in `room` unless M is the identity.
  N* precondition(N* r, N* room) const {
    if (has_jacobi()) multiply_elements(device, M.inverse_diagonal(), view(r), view(room));
    precondition_unless_fused(r, room);
    return is_preconditioned() ? room : r;
  }

  /// z = M r, unless the step before has seen to that.
  void precondition_unless_fused(N* r, N* z) const {
    if (M.general() != nullptr) apply(*M.general(), r, z);
  }

 private:
  Operator<T> matrix_;
  Preconditioner<T> preconditioner_;
  Array<DotAndSquare<N>> tile_sums_;
};

}  // namespace windrow::solve

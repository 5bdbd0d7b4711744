#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "krylov/elementwise.hpp"
#include "krylov/null_space.hpp"
#include "krylov/renumbered.hpp"
#include "krylov/scaling.hpp"
#include "krylov/steps.hpp"
#include "operator/linear_map.hpp"
#include "windrow/preconditioner.hpp"
#include "windrow/vector.hpp"

namespace windrow::krylov {

/// Lets through one stretch of an iteration, as krylov/lockstep.hpp describes.
template <class T>
struct Turn {
  int stretch;
  int products_passed = 0;
  // The product that ends it. The map is null if the iteration ends instead.
  const detail::LinearMap<T>* map = nullptr;
  Number<T>* x = nullptr;
  Number<T>* y = nullptr;
};

/// The matrix, the preconditioner and the device, in the terms in which a method is written.
template <class T>
class System {
  using N = Number<T>;
  using Real = RealOf<T>;
  using Map = detail::LinearMap<T>;

 public:
  System(const Device& on, const Operator<T>& matrix, const Preconditioner<T>& preconditioner)
      : device(on),
        A(Map::of(matrix)),
        M(preconditioner.as_operator() ? &Map::of(*preconditioner.as_operator()) : nullptr),
        size(A.size()),
        progress(on, 1),
        renumbered(on, A),
        matrix_(matrix),
        preconditioner_(preconditioner),
        tile_sums_(on, divide_up(size, vector::tile_length), uninitialized) {}

  const Device device;
  /// As the caller gave them. A method calls `multiply` and `precondition`, which scale them.
  const Map& A;
  const Map* const M;  ///< Null for none.
  const std::int64_t size;
  Array<Progress<Real>> progress;
  /// It may change between rounds.
  Scaling<Real> scaling;
  NullSpace<T> null_space;
  Renumbered<T> renumbered;
  Turn<T>* turn = nullptr;  ///< Null unless it is in lockstep with others.

  bool is_its_turn() const { return turn == nullptr || turn->products_passed == turn->stretch; }
  /// Whether its products are plain ones with A and M, which it can share.
  bool can_take_turns() const {
    return scaling.is_identity() && !is_renumbered_ && (M == nullptr || null_space.is_empty());
  }

  bool is_preconditioned() const { return M != nullptr; }
  bool has_jacobi() const { return M != nullptr && M->factors().size() > 0; }
  /// Otherwise it is the identity, or Jacobi, which the steps apply on their way.
  bool preconditions_apart() const {
    return M != nullptr && !(has_jacobi() && scaling.is_identity());
  }

  /// Whether a method could run in another numbering, which takes no more than Jacobi's factors.
  bool can_renumber() const {
    return A.has_entries() && scaling.is_identity() &&
           (M == nullptr || (has_jacobi() && null_space.is_empty()));
  }
  /// Starts a round in the caller's numbering. If it `may_renumber`, the steps get a copy of
  /// Jacobi's factors, which can follow.
  void start_round(bool may_renumber) {
    is_renumbered_ = false;
    uses_own_factors_ = may_renumber && has_jacobi();
    if (!uses_own_factors_) return;
    if (own_factors_.size() == 0) own_factors_ = {device, size, uninitialized};
    own_factors_.copy_from(M->factors());
  }
  /// For the rest of the round. The caller has prepared `renumbered`, and sees to its own vectors.
  void renumber() {
    if (uses_own_factors_) renumbered.enter(as_numbers(own_factors_.data()));
    is_renumbered_ = true;
  }
  bool is_renumbered() const { return is_renumbered_; }
  void end_round() {
    is_renumbered_ = uses_own_factors_ = false;
    turn = nullptr;
  }

  /// A, in the numbering of the round.
  const Map& matrix() const { return is_renumbered_ ? renumbered.map() : A; }
  /// Graphs of iterations are valid while these stay the same.
  std::array<std::int64_t, 4> revisions() const {
    return {matrix().revision(), M != nullptr ? M->revision() : 0, scaling.revision(),
            uses_own_factors_};
  }

  /// For one round.
  StepBase<N> step() {
    return {progress.data(),
            M == nullptr || preconditions_apart() ? nullptr : as_numbers(factors().data())};
  }
  Out<T> view(N* vector) const { return {reinterpret_cast<T*>(vector), size, device.memory()}; }

  template <class Value>
  void set(Value* target, const Value& value) const {
    state_of(device).upload(target, &value, sizeof(Value));
  }

  void for_each(const Elementwise<N>& map) const { for_each_element(device, size, map); }

  /// y = A x.
  void multiply(N* x, N* y) {
    if (turn != nullptr) return pass_on(A, x, y);
    if (scaling.is_identity()) return matrix().apply(device, view(x), view(y));
    A.apply(device, view(rescale(x, scaling.of_A, scaling.right, scaled_input())), view(y));
    rescale(y, scaling.of_A, scaling.left, y);
  }

  /// Returns M r, which is in `room` unless M is the identity.
  N* precondition(N* r, N* room) {
    if (!is_preconditioned()) return r;
    if (turn != nullptr) {
      pass_on(*M, r, room);
      return room;
    }
    if (is_renumbered_) {
      multiply_elements(device, factors(), view(r), view(room));
      return room;
    }
    const bool is_scaled = !scaling.is_identity();
    M->apply(device, view(is_scaled ? rescale(r, scaling.of_M, -scaling.left, scaled_input()) : r),
             view(room));
    null_space.project(device, view(room));  // M may magnify it without bound.
    return is_scaled ? rescale(room, scaling.of_M, -scaling.right, room) : room;
  }

  /// z = M r, unless the step before has seen to that.
  void precondition_unless_fused(N* r, N* z) {
    if (preconditions_apart()) precondition(r, z);
  }

  /// Returns y = 2^exponent W^power x, for the roots W of the scaling.
  N* rescale(const N* x, int exponent, int power, N* y) const {
    for_each(Rescale<N>{x, std::ldexp(Real{1}, exponent), scaling.roots, power, y});
    return y;
  }

  /// Applies A or M, and returns the sums of `other` · y and y · y over each tile. Unless the
  /// product can take those on its way, it does nothing and returns an empty view.
  VectorView<DotAndSquare<N>> apply_with_dots(const Map* map, N* x, N* y, const N* other) {
    const bool has_applied =
        map != nullptr && turn == nullptr && scaling.is_identity() &&
        (map != M || null_space.is_empty()) &&
        map->apply_with_dots(device, view(x), view(y), {other, tile_sums_.data()});
    return {tile_sums_.data(), has_applied ? tile_sums_.size() : 0, device.memory()};
  }

 private:
  void pass_on(const Map& map, N* x, N* y) {
    if (is_its_turn()) *turn = {turn->stretch, turn->products_passed, &map, x, y};
    ++turn->products_passed;
  }

  In<T> factors() const { return uses_own_factors_ ? In<T>(own_factors_) : M->factors(); }

  /// Few systems are scaled, so it is made when first needed.
  N* scaled_input() {
    if (scaled_input_.size() == 0) scaled_input_ = {device, size, uninitialized};
    return scaled_input_.data();
  }

  Operator<T> matrix_;
  Preconditioner<T> preconditioner_;
  Array<DotAndSquare<N>> tile_sums_;
  Array<N> scaled_input_;
  Array<T> own_factors_;
  bool uses_own_factors_ = false;
  bool is_renumbered_ = false;
};

}  // namespace windrow::krylov

#pragma once

// For the source of a method, which is compiled once for each device.

#include "krylov/system.hpp"
#include "vector/passes_here.hpp"

namespace windrow::krylov {

/// Runs a method's steps, and products that end in one.
template <class Executor, class T>
class Passes {
  using N = Number<T>;

 public:
  explicit Passes(System<T>& system) : system_(system), exec_(system.device) {}

  /// Each runs a step that reads or writes so many vectors, for each of its items.
  template <class Step>
  void map(const Step& step, int vectors) const {
    if (!system_.is_its_turn()) return;
    vector::map(exec_, {.length = system_.size, .vectors_per_item = vectors, .in_place = true},
                step);
  }
  template <class Step>
  void reduce(const Step& step, int vectors, int items = 1) const {
    if (system_.is_its_turn()) vector::reduce(exec_, {system_.size, items, items, vectors}, step);
  }

  /// y = A x, and then `then.take` gets `other` · y and y · y.
  template <class Then>
  void multiply(N* x, N* y, const N* other, const Then& then) const {
    if (has_fused(&system_.matrix(), x, y, other, then)) return;
    system_.multiply(x, y);
    reduce(Dots<N, Then>{then, {}, other, y}, 2);
  }

  /// The same for y = M r, which is in `room` unless M is the identity.
  template <class Then>
  void precondition(N* r, N* room, const N* other, const Then& then) const {
    if (has_fused(system_.M, r, room, other, then)) return;
    reduce(Dots<N, Then>{then, {}, other, system_.precondition(r, room)}, 2);
  }

 private:
  template <class Then>
  bool has_fused(const detail::LinearMap<T>* map, N* x, N* y, const N* other,
                 const Then& then) const {
    const auto sums = system_.apply_with_dots(map, x, y, other);
    if (sums.size() == 0) return false;
    vector::add_tiles(exec_, sums.size(), sums.data(), Dots<N, Then>{then, {}, other, y});
    return true;
  }

  System<T>& system_;
  Executor exec_;
};

}  // namespace windrow::krylov

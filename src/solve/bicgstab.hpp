#pragma once

#include <cmath>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include "solve/bicgstab_steps.hpp"
#include "solve/recurrence.hpp"
#include "solve/system.hpp"
#include "solve/vectors.hpp"

namespace windrow::solve::bicgstab {

/// Van der Vorst's stabilised biconjugate gradients.
template <class T>
class Bicgstab final : public Recurrence<T> {
  using N = Number<T>;
  using Real = RealOf<T>;

 public:
  explicit Bicgstab(System<T>& system)
      : system_(system),
        vectors_(system.device, system.size, system.is_preconditioned() ? 8 : 6),
        scalars_(system.device, 1),
        s_{system.step(), scalars_.data(), vectors_[0], vectors_[1], vectors_[2],
           vectors_[3],   vectors_[4],     vectors_[5], nullptr,     nullptr} {
    s_.y = system.is_preconditioned() ? vectors_[6] : s_.p;
    s_.z = system.is_preconditioned() ? vectors_[7] : s_.r;
  }

  int products_per_iteration() const override { return 2; }
  Out<T> residual() override { return system_.view(s_.r); }

  void start(Real residual_norm) override {
    constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
    const Out<T> shadow = system_.view(s_.shadow);
    N rho = from_real<N>(residual_norm * residual_norm);
    if (std::exchange(varies_, false)) {
      scatter(shadow);
      rho = same_bits<N>(dot(system_.device, shadow, residual()));
    } else {
      copy(system_.device, residual(), shadow);
    }
    system_.set(s_.scalars, {rho, {}, {}, {}, epsilon * epsilon, residual_norm / epsilon});
  }

  /// As the shadow, r fails where it lives only on rows of the identity, as boundary values do.
  bool vary_next_round() override { return varies_ = true; }

  void iterate(std::int64_t /*index*/) override {
    system_.map(Turn<N>{s_}, 4);                                        // p = r + β (p − ω v)
    system_.precondition_unless_fused(s_.p, s_.y);                      // y = M p
    system_.apply(system_.A, s_.y, s_.v, s_.shadow, FindAlpha<N>{s_});  // v = A y
    system_.map(HalfStep<N>{s_}, 3);                                    // s = r − α v
    system_.precondition_unless_fused(s_.r, s_.z);                      // z = M s
    system_.apply(system_.A, s_.z, s_.t, s_.r, FindOmega<N>{s_});       // t = A z
    system_.reduce(Descend<N>{s_, {}}, 7);  // x += α y + ω z, r = s − ω t
  }

  Out<T> finish(std::int64_t /*iterations*/) override { return system_.view(s_.x); }
  Out<T> spare() override { return system_.view(s_.p); }

 private:
  /// The same numbers on every device, with a norm of about 1.
  void scatter(Out<T> shadow) const {
    std::mt19937_64 engine;
    const double unit = 0x1p-62 / std::sqrt(static_cast<double>(system_.size));
    std::vector<T> numbers = detail::host_zeros<T>(system_.size);
    for (T& number : numbers)
      number = static_cast<Real>(unit * static_cast<double>(static_cast<std::int64_t>(engine())));
    state_of(system_.device)
        .copy(shadow.data(), shadow.memory(), numbers.data(), Memory::host,
              numbers.size() * sizeof(T));
  }

  System<T>& system_;
  Vectors<N> vectors_;
  Array<Scalars<N>> scalars_;
  State<N> s_;
  bool varies_ = false;
};

}  // namespace windrow::solve::bicgstab

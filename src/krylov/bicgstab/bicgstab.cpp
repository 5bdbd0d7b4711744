#include <cmath>
#include <limits>
#include <utility>

#include "krylov/bicgstab/steps.hpp"
#include "krylov/passes.hpp"
#include "krylov/table.hpp"
#include "krylov/vectors.hpp"

namespace windrow::krylov {
namespace bicgstab {

/// Van der Vorst's stabilised biconjugate gradients.
template <class Executor, class T>
class Bicgstab final : public Recurrence<T> {
  using N = Number<T>;
  using Real = RealOf<T>;

 public:
  explicit Bicgstab(System<T>& system)
      : system_(system),
        run_(system),
        vectors_(system.device, system.size, system.is_preconditioned() ? 9 : 7),
        scalars_(system.device, 1),
        s_{{},          scalars_.data(), vectors_[0], {vectors_[1], vectors_.stride()},
           vectors_[3], vectors_[4],     vectors_[5], vectors_[6],
           nullptr,     nullptr} {
    s_.y = system.is_preconditioned() ? vectors_[7] : s_.p;
    s_.z = system.is_preconditioned() ? vectors_[8] : s_.r;
  }

  int products_per_iteration() const override { return 2; }
  N* residual() override { return s_.r; }

  void start(Real residual_norm) override {
    constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
    static_cast<StepBase<N>&>(s_) = system_.step();
    const Out<T> shadow = system_.view(s_.shadow);
    N rho = from_real<N>(residual_norm * residual_norm);
    if (std::exchange(varies_, false)) {
      system_.for_each(MakeProbe<N>{s_.shadow, 0, 1 / std::sqrt(static_cast<Real>(system_.size))});
      rho = same_bits<N>(dot(system_.device, shadow, system_.view(s_.r)));
    } else {
      copy(system_.device, system_.view(s_.r), shadow);
    }
    system_.set(s_.scalars, {rho, {}, {}, {}, epsilon * epsilon, residual_norm / epsilon});
  }

  /// As the shadow, r fails where it lives only on rows of the identity, as boundary values do.
  bool vary_next_round() override { return varies_ = true; }

  void iterate(std::int64_t /*index*/) override {
    run_.map(UpdateDirection<N>{s_}, 4);                     // p = r + β (p − ω v)
    system_.precondition_unless_fused(s_.p, s_.y);           // y = M p
    run_.multiply(s_.y, s_.v, s_.shadow, FindAlpha<N>{s_});  // v = A y
    run_.map(HalfStep<N>{s_}, 3);                            // s = r − α v
    system_.precondition_unless_fused(s_.r, s_.z);           // z = M s
    run_.multiply(s_.z, s_.t, s_.r, FindOmega<N>{s_});       // t = A z
    run_.reduce(UpdateResidual<N>{s_, {}}, 7);               // x += α y + ω z, r = s − ω t
  }

  Iterates<T> finish(const Progress<Real>& progress) override {
    return {s_.x[progress.x_read],
            progress.has_earlier_best() ? s_.x[1 - progress.x_read] : nullptr};
  }

  Vectors<N>& vectors() override { return vectors_; }
  N* spare(int index) override { return index == 0 ? s_.p : s_.v; }

 private:
  System<T>& system_;
  Passes<Executor, T> run_;
  Vectors<N> vectors_;
  Array<Scalars<N>> scalars_;
  State<N> s_;
  bool varies_ = false;
};

}  // namespace bicgstab

template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_bicgstab(System<T>& system, const GmresOptions& /*options*/) {
  return std::make_unique<bicgstab::Bicgstab<Executor, T>>(system);
}

WINDROW_COMPILE_FOR_VALUES(make_bicgstab)

}  // namespace windrow::krylov

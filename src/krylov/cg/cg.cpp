#include "krylov/cg/steps.hpp"
#include "krylov/passes.hpp"
#include "krylov/table.hpp"
#include "krylov/vectors.hpp"

namespace windrow::krylov {
namespace cg {

/// The conjugate gradients of Hestenes and Stiefel.
template <class Executor, class T>
class Cg final : public Recurrence<T> {
  using N = Number<T>;

 public:
  explicit Cg(System<T>& system)
      : system_(system),
        run_(system),
        vectors_(system.device, system.size, 5),
        scalars_(system.device, 1),
        s_{{},          scalars_.data(), {vectors_[0], vectors_.stride()},
           vectors_[2], vectors_[3],     vectors_[4]} {}

  bool needs_symmetry() const override { return true; }
  N* residual() override { return s_.r; }

  void start(RealOf<T> /*residual_norm*/) override {
    static_cast<StepBase<N>&>(s_) = system_.step();
    system_.set(s_.scalars, {});
    if (!system_.preconditions_apart()) run_.precondition(s_.r, s_.q, s_.r, FindBeta<N>{s_});
  }

  void iterate(std::int64_t /*index*/) override {
    const bool is_apart = system_.preconditions_apart();
    N* const z = is_apart ? s_.q : s_.r;
    if (is_apart) run_.precondition(s_.r, z, s_.r, FindBeta<N>{s_});  // z = M r
    run_.map(UpdateDirection<N>{s_, z}, 5);                           // x += α p, p = z + β p
    run_.multiply(s_.p, s_.q, s_.p, FindAlpha<N>{s_});                // q = A p
    run_.reduce(UpdateResidual<N>{s_, {}, !is_apart}, 3);             // r −= α q
  }

  Iterates<T> finish(const Progress<RealOf<T>>& progress) override {
    const Scalar<T> alpha(reinterpret_cast<const T*>(&s_.scalars->alpha), system_.device.memory());
    N* const last = s_.x[progress.x_written];
    linear_sum(system_.device, alpha, system_.view(s_.p), 1, system_.view(s_.x[progress.x_read]),
               system_.view(last));
    return {last, progress.has_earlier_best() ? s_.x[1 - progress.x_written] : nullptr};
  }

  Vectors<N>& vectors() override { return vectors_; }
  N* spare(int index) override { return index == 0 ? s_.p : s_.q; }

 private:
  System<T>& system_;
  Passes<Executor, T> run_;
  Vectors<N> vectors_;
  Array<Scalars<N>> scalars_;
  State<N> s_;
};

}  // namespace cg

template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_cg(System<T>& system, const GmresOptions& /*options*/) {
  return std::make_unique<cg::Cg<Executor, T>>(system);
}

WINDROW_COMPILE_FOR_VALUES(make_cg)

}  // namespace windrow::krylov

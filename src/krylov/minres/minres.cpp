#include "krylov/minres/steps.hpp"
#include "krylov/passes.hpp"
#include "krylov/table.hpp"
#include "krylov/vectors.hpp"

namespace windrow::krylov {
namespace minres {

/// The method of Paige and Saunders (1975). With a preconditioner it minimises another norm of the
/// residual, so it also carries the residual itself, whose 2-norm decides when it stops.
template <class Executor, class T>
class Minres final : public Recurrence<T> {
  using N = Number<T>;

 public:
  explicit Minres(System<T>& system)
      : system_(system),
        run_(system),
        vectors_(system.device, system.size, system.is_preconditioned() ? 9 : 7),
        scalars_(system.device, 1),
        s_{{},
           scalars_.data(),
           {vectors_[0], vectors_.stride()},
           vectors_[4],
           vectors_[5],
           vectors_[system.is_preconditioned() ? 7 : 4],
           vectors_[6],
           system.is_preconditioned() ? vectors_[8] : nullptr} {}

  bool needs_symmetry() const override { return true; }
  N* residual() override { return s_.v; }

  void start(RealOf<T> /*residual_norm*/) override {
    static_cast<StepBase<N>&>(s_) = system_.step();
    run_.precondition(s_.v, s_.y, s_.v, Begin<N>{s_});
  }

  void iterate(std::int64_t /*index*/) override {
    const bool is_apart = system_.preconditions_apart();
    run_.multiply(s_.y, s_.q, s_.y, FindAlpha<N>{s_});                 // q = A y
    run_.reduce(Advance<N>{s_, {}, !is_apart}, 12);                    // x, r, w and v
    if (is_apart) run_.precondition(s_.v, s_.y, s_.v, Rotate<N>{s_});  // y = M v
  }

  Iterates<T> finish(const Progress<RealOf<T>>& progress) override {
    const Scalar<T> step(reinterpret_cast<const T*>(&s_.scalars->step), system_.device.memory());
    N* const last = s_.x[progress.x_written];
    N* const w = s_.w(progress.iterations - 1);
    linear_sum(system_.device, step, system_.view(w), 1, system_.view(s_.x[progress.x_read]),
               system_.view(last));
    return {last, progress.has_earlier_best() ? s_.x[1 - progress.x_written] : nullptr};
  }

  Vectors<N>& vectors() override { return vectors_; }
  N* spare(int index) override { return index == 0 ? s_.v_before : s_.q; }

 private:
  System<T>& system_;
  Passes<Executor, T> run_;
  Vectors<N> vectors_;
  Array<Scalars<N>> scalars_;
  State<N> s_;
};

}  // namespace minres

template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_minres(System<T>& system, const GmresOptions& /*options*/) {
  return std::make_unique<minres::Minres<Executor, T>>(system);
}

WINDROW_COMPILE_FOR_VALUES(make_minres)

}  // namespace windrow::krylov

#include <algorithm>
#include <vector>

#include "device/numerics.hpp"
#include "krylov/gmres/least_squares.hpp"
#include "krylov/gmres/steps.hpp"
#include "krylov/passes.hpp"
#include "krylov/table.hpp"
#include "krylov/vectors.hpp"

namespace windrow::krylov {
namespace gmres {

/// One cycle of Saad and Schultz's method, with classical Gram-Schmidt done twice.
template <class Executor, class T>
class Gmres final : public Recurrence<T> {
  using N = Number<T>;
  using Real = RealOf<T>;

 public:
  Gmres(System<T>& system, const GmresOptions& options)
      : system_(system),
        run_(system),
        restart_(static_cast<int>(std::clamp<std::int64_t>(system.size, 1, options.restart))),
        // Jacobi cannot change.
        keeps_z_(options.flexible && system.is_preconditioned() && !system.has_jacobi()),
        basis_(system.device, system.size, restart_ + 3),
        z_(system.device, system.size,
           keeps_z_                     ? restart_
           : system.is_preconditioned() ? 1
                                        : 0),
        least_squares_(system.device, restart_ + 1 + start_of_column(restart_)),
        dots_(system.device, 2LL * restart_),
        rotations_(system.device, restart_),
        newest_norm_(system.device, 1) {}

  std::optional<std::int64_t> restart() const override { return restart_; }
  N* residual() override { return basis_[0]; }

  void start(Real residual_norm) override {
    system_.set(least_squares_.data(), from_real<N>(residual_norm));
    system_.set(newest_norm_.data(), residual_norm);
  }

  void iterate(std::int64_t index) override {
    const auto j = static_cast<int>(index);
    const State<N> s = state_at(j);
    N* const z = system_.is_preconditioned() ? z_[keeps_z_ ? j : 0] : s.v(j);
    run_.map(Normalise<N>{s, z}, 2);               // v[j] /= |v[j]|
    system_.precondition_unless_fused(s.v(j), z);  // z = M v[j]
    system_.multiply(z, s.w());                    // w = A z
    run_.reduce(Project<N>{s, {}}, 1, j + 1);      // h = Vᴴ w
    run_.reduce(Reproject<N>{{s, {}}}, 1, j + 1);  // w −= V h, g = Vᴴ w
    run_.reduce(Extend<N>{s, {}}, j + 3);          // v[j + 1] = w − V g
  }

  Iterates<T> finish(const Progress<Real>& progress) override {
    const auto count = static_cast<int>(progress.iterations);
    const LeastSquares<N> problem(
        fetch_numbers(system_.device, least_squares_.data(), restart_ + 1 + start_of_column(count)),
        restart_ + 1, count);
    N* const sum = combine(problem.solution(count), basis_[count]);
    N* const last = keeps_z_ ? sum : system_.precondition(sum, z_[0]);
    const int trusted = problem.most_trusted_count();
    if (trusted == count) return {last};

    N* const earlier = combine(problem.solution(trusted), spare(0));
    N* const best = keeps_z_ ? earlier : system_.precondition(earlier, spare(1));
    copy(system_.device, system_.view(best), system_.view(basis_[1]));
    return {last, basis_[1]};
  }

  Vectors<N>& vectors() override { return basis_; }
  N* spare(int index) override { return basis_[restart_ + 1 + index]; }

 private:
  State<N> state_at(int j) {
    N* const rhs = least_squares_.data();
    return {system_.step(),    basis_[0],    basis_.stride(),         rhs + restart_ + 1,  rhs,
            rotations_.data(), dots_.data(), dots_.data() + restart_, newest_norm_.data(), j};
  }

  N* combine(const std::vector<N>& y, N* sum) {
    Vectors<N>& terms = keeps_z_ ? z_ : basis_;
    const auto term = [&](std::int64_t k) { return system_.view(terms[static_cast<int>(k)]); };
    linear_combination(system_.device,
                       host_view(reinterpret_cast<const T*>(y.data()), std::ssize(y)),
                       {std::ssize(y), term}, system_.view(sum));
    return sum;
  }

  System<T>& system_;
  Passes<Executor, T> run_;
  int restart_;
  bool keeps_z_;
  Vectors<N> basis_;
  Vectors<N> z_;
  Array<N> least_squares_;  ///< The rotated right-hand side, and then the triangle.
  Array<N> dots_;
  Array<Rotation<N>> rotations_;
  Array<Real> newest_norm_;
};

}  // namespace gmres

template <class Executor, class T>
std::unique_ptr<Recurrence<T>> make_gmres(System<T>& system, const GmresOptions& options) {
  static_assert(GmresOptions::longest_restart <= vector::most_updating_items);
  if (options.restart < 1 || options.restart > GmresOptions::longest_restart) {
    fail(ErrorCode::invalid_argument, "gmres: restart is ", options.restart,
         ", but must be from 1 to ", GmresOptions::longest_restart);
  }
  return std::make_unique<gmres::Gmres<Executor, T>>(system, options);
}

WINDROW_COMPILE_FOR_VALUES(make_gmres)

}  // namespace windrow::krylov

#include "krylov.hpp"

#include <petsc/private/kspimpl.h>

#include <array>
#include <functional>
#include <optional>

#include "contents.hpp"
#include "mirror.hpp"
#include "objects.hpp"
#include "operand.hpp"
#include "placement.hpp"
#include "preconditioner.hpp"
#include "windrow/error.hpp"
#include "windrow/solve.hpp"
#include "windrow/vector.hpp"

namespace windrow::petsc {
namespace {

using Scalar = PetscScalar;

constexpr std::array<const char*, 5> methods{"auto", "cg", "bicgstab", "gmres", "minres"};

struct KspData {
  PetscInt method = 0;
  PetscInt restart = 30;
  /// What "auto" has come to. It holds while the matrix has this number and this state.
  std::optional<Method> chosen;
  std::pair<PetscObjectId, PetscObjectState> chosen_for{};
  bool is_iterating = false;
  Staging staging;
  Staging staging_of_callbacks;
};

KspData& data_of(KSP ksp) { return *static_cast<KspData*>(ksp->data); }

/// For what only PETSc can apply.
Operator<Scalar> through_petsc(KSP ksp, std::int64_t size,
                               const std::function<PetscErrorCode(Vec, Vec)>& apply) {
  if (ksp->nwork == 0) check(KSPSetWorkVecs(ksp, 2));
  return {size, [=](In<Scalar> x, Out<Scalar> y, void* /*stream*/) {
            const Placement& here = placement();
            Staging& staging = data_of(ksp).staging_of_callbacks;
            {
              const Operand input(ksp->work[0], Role::result, staging);
              here.run_in_order([&] { copy(here.device, x, input.view()); });
              input.deliver();
            }
            check(apply(ksp->work[0], ksp->work[1]));
            const Operand output(ksp->work[1], Role::factor, staging);
            here.run_in_order([&] { copy(here.device, output.view(), y); });
            return true;
          }};
}

Operator<Scalar> matrix_of(KSP ksp, Mat A, std::int64_t size) {
  if (Mat plain = sequential_aij_in(A)) return Mirror::of(plain).matrix();
  return through_petsc(ksp, size, [=](Vec x, Vec y) { return MatMult(A, x, y); });
}

bool has_pc_type(KSP ksp, PCType type) {
  PetscBool same = PETSC_FALSE;
  check(PetscObjectTypeCompare(as_object(ksp->pc), type, &same));
  return same == PETSC_TRUE;
}

Preconditioner<Scalar> preconditioner_of(KSP ksp, std::int64_t size) {
  if (const auto ours = preconditioner_in(ksp->pc)) return *ours;
  if (has_pc_type(ksp, PCNONE)) return {};
  return Preconditioner<Scalar>(
      through_petsc(ksp, size, [=](Vec r, Vec z) { return PCApply(ksp->pc, r, z); }));
}

Method first_method(KSP ksp, Mat A, const Operator<Scalar>& matrix) {
  KspData& data = data_of(ksp);
  if (data.method != 0) return method_named(methods[data.method]);
  Mat for_preconditioner = nullptr;
  check(KSPGetOperators(ksp, nullptr, &for_preconditioner));
  // Another preconditioner may not be symmetric, nor one from another matrix.
  const bool follows_A = (preconditioner_in(ksp->pc) && for_preconditioner == A) ||
                         has_pc_type(ksp, PCNONE) || has_pc_type(ksp, PCJACOBI);
  if (sequential_aij_in(A) == nullptr || !follows_A) {
    data.chosen_for = {};
    return *(data.chosen = Method::gmres);
  }
  const std::pair now{as_object(A)->id, state_of(A)};
  if (std::exchange(data.chosen_for, now) != now) data.chosen.reset();
  if (!data.chosen) data.chosen = plan_solve(placement().device, matrix).first.method;
  if (data.chosen == Method::minres) data.chosen = Method::gmres;
  return *data.chosen;
}

bool has_failed(PC pc) {
  PCFailedReason failure = PC_NOERROR;
  check(PCGetFailedReason(pc, &failure));
  return failure != PC_NOERROR;
}

KSPConvergedReason reason_for(StopReason reason) {
  switch (reason) {
    case StopReason::iteration_limit:
      return KSP_DIVERGED_ITS;
    case StopReason::indefinite:
      return KSP_DIVERGED_INDEFINITE_MAT;
    case StopReason::not_symmetric:
      return KSP_DIVERGED_NONSYMMETRIC;
    case StopReason::not_finite:
      return KSP_DIVERGED_NANORINF;
    case StopReason::zero_diagonal:
      return KSP_DIVERGED_PC_FAILED;
    default:
      return KSP_DIVERGED_BREAKDOWN;
  }
}

/// One solve, which PETSc's monitors and its test of convergence follow.
class Solving {
 public:
  Solving(KSP ksp, Mat A, In<Scalar> b, Out<Scalar> x)
      : ksp_(ksp),
        data_(data_of(ksp)),
        b_(b),
        x_(x),
        A_(matrix_of(ksp, A, b.size())),
        first_method_(first_method(ksp, A, A_)) {
    MatNullSpace space = nullptr;
    check(MatGetNullSpace(A, &space));
    null_space_ = vectors_of(space, A);
  }

  void run() {
    const Device& device = placement().device;
    ksp_->its = 0;
    if (ksp_->guess_zero == PETSC_TRUE) {
      fill(device, 0, x_);
      report(norm(device, b_));
    } else {
      Array<Scalar> r(device, b_.size(), uninitialized);
      A_.apply(device, x_, r);
      linear_sum(device, 1, b_, -1, r, r);
      report(norm(device, r));
    }
    test();
    if (ksp_->reason != KSP_CONVERGED_ITERATING) return;
    StopReason reason = iterate(first_method_);
    const bool blames_method =
        reason != StopReason::iteration_limit && first_method_ != Method::gmres;
    if (ksp_->reason == KSP_CONVERGED_ITERATING && blames_method && data_.method == 0)
      reason = iterate(*(data_.chosen = Method::gmres));
    if (ksp_->reason == KSP_CONVERGED_ITERATING)
      ksp_->reason = has_failed(ksp_->pc) ? KSP_DIVERGED_PC_FAILED : reason_for(reason);
  }

 private:
  void report(double residual) const {
    ksp_->rnorm = static_cast<PetscReal>(residual);
    check(KSPLogResidualHistory(ksp_, ksp_->rnorm));
    check(KSPMonitor(ksp_, ksp_->its, ksp_->rnorm));
  }
  void test() const {
    check(ksp_->converged(ksp_, ksp_->its, ksp_->rnorm, &ksp_->reason, ksp_->cnvP));
  }

  /// PETSc's usual test has put its tolerance in `ttol`, and Windrow applies that to the true
  /// residual. Any other test has to be asked after each iteration.
  StopReason iterate(Method method) {
    const bool is_usual = ksp_->converged == KSPConvergedDefault;
    const PetscInt before = ksp_->its;
    SolveOptions options{.rtol = 0,
                         .atol = is_usual ? ksp_->ttol : 0,
                         .max_iterations = ksp_->max_it - before,
                         .start_from_zero = ksp_->guess_zero == PETSC_TRUE && before == 0,
                         .monitor_interval = 1,
                         .null_space = null_space_};
    if (ksp_->numbermonitors > 0 || !is_usual) {
      options.monitor = [&](const SolveProgress& now) {
        ksp_->its = before + static_cast<PetscInt>(now.iterations);
        report(now.residual);
        if (!is_usual) test();
        return ksp_->reason == KSP_CONVERGED_ITERATING;
      };
    }
    const bool may_vary = !preconditioner_in(ksp_->pc) && !has_pc_type(ksp_, PCNONE);
    Solver<Scalar> solver(placement().device, method, A_, preconditioner_of(ksp_, b_.size()),
                          {data_.restart, may_vary});
    data_.is_iterating = true;
    const AtScopeEnd end([&] { return data_.is_iterating = false; });
    const SolveReport found = solver.solve(b_, x_, options);
    while (ksp_->its < before + found.iterations) report(found.history[++ksp_->its - before]);
    ksp_->rnorm = static_cast<PetscReal>(found.residual);
    if (ksp_->reason == KSP_CONVERGED_ITERATING) test();
    // With a null space, b may have been all in that.
    if (ksp_->reason == KSP_CONVERGED_ITERATING && found.converged())
      ksp_->reason = KSP_CONVERGED_HAPPY_BREAKDOWN;
    return found.reason;
  }

  KSP ksp_;
  KspData& data_;
  In<Scalar> b_;
  Out<Scalar> x_;
  Operator<Scalar> A_;
  Method first_method_;
  std::vector<Scalar> null_space_;
};

PetscErrorCode solve_in_windrow(KSP ksp) {
  return guarded([&] {
    if (ksp->transpose_solve == PETSC_TRUE)
      throw Error(ErrorCode::invalid_argument, "-ksp_type windrow has no transposed solve");
    // PETSc leaves it to PCApply to see new values.
    check(PCSetUp(ksp->pc));
    if (has_failed(ksp->pc)) {
      ksp->reason = KSP_DIVERGED_PC_FAILED;
      ksp->its = 0;
      ksp->rnorm = PETSC_INFINITY * PETSC_INFINITY;
      return check(VecSet(ksp->vec_sol, ksp->rnorm));
    }
    Mat A = nullptr;
    check(KSPGetOperators(ksp, &A, nullptr));
    Staging& staging = data_of(ksp).staging;
    const Operand b(ksp->vec_rhs, Role::factor, staging);
    const Operand x(ksp->vec_sol,
                    ksp->guess_zero == PETSC_TRUE ? Role::result : Role::addend_and_result,
                    staging);
    placement().run_in_order([] {});
    Solving(ksp, A, b.view(), x.view()).run();
    placement().device.synchronize();
    x.deliver();
  });
}

PetscErrorCode build_solution(KSP ksp, Vec target, Vec* solution) {
  return guarded([&] {
    if (data_of(ksp).is_iterating) {
      throw Error(ErrorCode::invalid_argument,
                  "-ksp_type windrow has no x until it ends, which a monitor or a test, such as a "
                  "trust region's, has asked for. Use -ksp_monitor, or a method of PETSc's");
    }
    if (target != nullptr) check(VecCopy(ksp->vec_sol, target));
    if (solution != nullptr) *solution = target != nullptr ? target : ksp->vec_sol;
  });
}

/// Releases differ in the type of `Items`. PETSc's macros need its name.
template <class Items>
PetscErrorCode read_ksp_options(KSP ksp, Items PetscOptionsObject) {
  KspData& data = data_of(ksp);
  PetscOptionsHeadBegin(PetscOptionsObject, "Windrow options");
  PetscCall(PetscOptionsEList("-ksp_windrow_method", "The Krylov method", nullptr, methods.data(),
                              methods.size(), methods[data.method], &data.method, nullptr));
  PetscCall(PetscOptionsInt("-ksp_gmres_restart", "The iterations between restarts", nullptr,
                            data.restart, &data.restart, nullptr));
  PetscOptionsHeadEnd();
  return PetscErrorCode{};
}

PetscErrorCode create_krylov_method(KSP ksp) {
  return guarded([&] {
    ksp->data = new KspData;
    ksp->ops->solve = solve_in_windrow;
    ksp->ops->setfromoptions = read_ksp_options;
    ksp->ops->buildsolution = build_solution;
    ksp->ops->buildresidual = KSPBuildResidualDefault;
    ksp->ops->setup = [](KSP own) {
      return guarded([&] {
        require_one_rank(as_object(own), "-ksp_type windrow works on one rank only");
        allow_single_precision(own->pc, PETSC_TRUE);
      });
    };
    ksp->ops->view = [](KSP own, PetscViewer viewer) {
      return guarded([&] {
        const KspData& data = data_of(own);
        const bool has_chosen = data.method == 0 && data.chosen;
        if (is_text(viewer)) {
          check(PetscViewerASCIIPrintf(
              viewer, "  %s on %s\n", has_chosen ? method_name(*data.chosen) : methods[data.method],
              placement().device.name().c_str()));
        }
      });
    };
    ksp->ops->reset = [](KSP own) {
      data_of(own) = {data_of(own).method, data_of(own).restart, {}, {}, false, {}, {}};
      return PetscErrorCode{};
    };
    ksp->ops->destroy = [](KSP own) {
      delete static_cast<KspData*>(std::exchange(own->data, nullptr));
      // The preconditioner may go on to serve another method.
      return guarded([&] {
        if (own->pc != nullptr) allow_single_precision(own->pc, PETSC_FALSE);
      });
    };
    check(KSPSetSupportedNorm(ksp, KSP_NORM_UNPRECONDITIONED, PC_RIGHT, 3));
    check(KSPSetSupportedNorm(ksp, KSP_NORM_UNPRECONDITIONED, PC_LEFT, 2));
    check(KSPSetSupportedNorm(ksp, KSP_NORM_NONE, PC_RIGHT, 1));
    check(KSPSetSupportedNorm(ksp, KSP_NORM_NONE, PC_LEFT, 1));
  });
}

}  // namespace

void register_krylov_method() { check(KSPRegister("windrow", create_krylov_method)); }

}  // namespace windrow::petsc

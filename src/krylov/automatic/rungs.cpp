#include "krylov/automatic/rungs.hpp"

#include <algorithm>
#include <cmath>

namespace windrow::krylov {
namespace {

using enum Method;
using Kind = Rung::Kind;

double work_of_pass(const Findings& A) { return static_cast<double>(A.entries + 4 * A.rows); }

/// The larger A is, the more threads share an iteration, while one thread computes strong factors.
double penalty_of_one_thread(const Findings& A) {
  return std::min(1 + static_cast<double>(A.rows) / 2e5, 4.0);
}

/// With factors of level 0. They grow with the width of a mesh.
double usual_iterations(const Findings& A) {
  return 10 + 2 * std::sqrt(std::sqrt(static_cast<double>(A.rows)));
}

/// BiCGStab comes before GMRES since it is usually the faster, and needs less memory.
std::vector<Method> methods_for(const Findings& A, bool is_preconditioner_definite = false) {
  if (A.may_be_definite()) return {cg, minres, bicgstab, gmres};
  if (A.traits && A.traits->is_hermitian && is_preconditioner_definite) return {minres, gmres};
  return {bicgstab, gmres};
}

std::string symmetry_of(const sparse::Traits& traits) {
  if (traits.definite_sign() != 0) return "A is Hermitian with a diagonal of one sign";
  return traits.is_hermitian ? "A is Hermitian but indefinite" : "A is not Hermitian";
}

/// Those that need no order of their own, and are computed where A is.
void add_cheap_rungs(const Findings& A, const AutoOptions& options, std::vector<Rung>& rungs) {
  const sparse::Traits& traits = *A.traits;
  const double pass = work_of_pass(A);
  const bool has_diagonal = traits.without_diagonal == 0;
  // Factors of level 0 are exact for a chain, and nearly so for a tree.
  const bool is_chain = A.entries <= 3 * A.rows;
  const bool suits_multigrid =
      A.is_large() && !is_chain && has_diagonal && (traits.positive == 0 || traits.negative == 0);
  const bool is_derivative = 2 * traits.balanced > A.rows - traits.empty;
  const bool has_modes = options.preconditioner_options.near_null_space.size() > 0;
  const bool starts_with_multigrid = suits_multigrid && (is_derivative || has_modes);

  if (starts_with_multigrid) {
    // Such a stencil takes about three iterations for each layer, and multigrid as long as 400.
    if (const auto layers = static_cast<double>(A.uniform_layers); layers > 0 && layers <= 128) {
      rungs.push_back({.kind = Kind::named,
                       .preconditioner = "none",
                       .why = "a uniform grid of this width takes few and cheap iterations",
                       .methods = {methods_for(A).front()},
                       .patience = 4 * layers});
    }
    rungs.push_back(
        {Kind::named, "amg",
         has_modes ? "it has near-null vectors" : "its rows add up to about zero, as on a mesh",
         methods_for(A), 200 * pass});
    if (traits.is_hermitian) return;  // Factors of level 0 would hardly do better.
  } else if (A.is_large() && traits.is_hermitian && !A.may_be_definite() &&
             2 * (traits.positive + traits.negative) > A.rows) {
    rungs.push_back({Kind::saddle_point,
                     "amg",
                     "multigrid takes its definite block, as for a saddle point",
                     {minres}});
  } else if (has_diagonal && traits.empty == 0 && !is_derivative &&
             (A.is_large() || (traits.dominant == A.rows && traits.balanced == 0))) {
    rungs.push_back({Kind::named, "jacobi", "a few cheap iterations may do", methods_for(A)});
  }

  const bool ends_with_multigrid = suits_multigrid && !starts_with_multigrid;
  if ((has_diagonal || A.is_large()) && !(ends_with_multigrid && traits.is_hermitian)) {
    const double set_up = 30 + static_cast<double>(A.entries) / static_cast<double>(A.rows);
    // What multigrid finds hard takes more iterations than usual.
    const double iterations = usual_iterations(A) * (starts_with_multigrid ? 4 : 1);
    rungs.push_back({Kind::level_zero, "ilu", "factors of level 0 cost little", methods_for(A),
                     (set_up + 3 * iterations) * pass});
  }
  if (ends_with_multigrid)
    rungs.push_back({Kind::named, "amg", "multigrid may need far fewer iterations", methods_for(A),
                     200 * pass});
}

void add_strong_rungs(const Findings& A, std::vector<Rung>& rungs) {
  const double pass = work_of_pass(A) * penalty_of_one_thread(A);
  const auto add = [&](const char* why, double passes, double drop_tolerance) {
    rungs.push_back(
        {Kind::threshold, "ilu", why, {cg, bicgstab, gmres}, passes * pass, drop_tolerance});
  };
  add("factors with entries above 0.001 cost much less than complete ones",
      500 + 10 * usual_iterations(A), 1e-3);
  add("factors with entries above 0.00001 cost much less than complete ones", 5000, 1e-5);
  add("complete factors cost little more than anything else", 100, 0);
}

/// The caller's method needs a definite preconditioner, which factors of this A would not be.
void keep_definite_rungs(const Findings& A, Method method, std::vector<Rung>& rungs) {
  std::erase_if(rungs,
                [&](const Rung& rung) { return method == cg || rung.kind != Kind::saddle_point; });
  // A matrix with rows of the identity may still suit CG.
  if (method == cg && A.traits->without_diagonal + A.traits->empty == 0)
    rungs.push_back({Kind::named, "jacobi", "the method needs a symmetric preconditioner", {}});
  if (rungs.empty())
    rungs.push_back({Kind::named, "none", "the method needs a definite preconditioner", {}});
}

}  // namespace

std::vector<Rung> rungs_for(const Findings& A, const AutoOptions& options) {
  std::vector<Rung> rungs;
  if (const auto& name = options.preconditioner) {
    rungs.push_back(
        {Kind::named, *name, "the preconditioner was asked for", methods_for(A, *name == "none")});
  } else if (!A.traits || !A.traits->is_finite) {
    rungs.push_back({Kind::named, "none", A.traits ? "A is not finite" : "A has no entries to read",
                     methods_for(A)});
  } else {
    add_cheap_rungs(A, options, rungs);
    add_strong_rungs(A, rungs);
    if ((options.method == cg || options.method == minres) && !A.may_be_definite())
      keep_definite_rungs(A, *options.method, rungs);
  }
  for (Rung& rung : rungs) {
    if (options.method) rung.methods = {*options.method};
  }
  return rungs;
}

std::string opening_for(const Findings& A) {
  return A.traits && A.traits->is_finite ? symmetry_of(*A.traits) + ", and " : "";
}

double work_to_factor(const Findings& A, double multiplications, double entries) {
  return (multiplications / 2 + 30 * entries) * penalty_of_one_thread(A);
}

}  // namespace windrow::krylov

#include "solves.hpp"

#include <petsc/private/kspimpl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "contents.hpp"
#include "failure.hpp"
#include "objects.hpp"

namespace windrow::petsc {
namespace {

using KspFunction = PetscErrorCode (*)(KSP);

struct Solve {
  std::uint64_t number = 0;
  Mat diagonal_block = nullptr;  ///< The whole operator, unless that is an MPIAIJ.
  Mat off_diagonal_block = nullptr;
};

thread_local std::uint64_t solves_begun = 0;
thread_local Solve running;

PetscErrorCode run_solve(KSP ksp, KspFunction petsc_solve) {
  if (running.number != 0) return petsc_solve(ksp);
  return guarded([&] {
    const AtScopeEnd end([] { return running = {}; });
    Mat A = nullptr;
    check(KSPGetOperators(ksp, &A, nullptr));
    running = {++solves_begun, A};
    if (is_mpiaij(A)) {
      check(MatMPIAIJGetSeqAIJ(A, &running.diagonal_block, &running.off_diagonal_block, nullptr));
    }
    check(petsc_solve(ksp));
  });
}

/// PETSc does not tell a constructor its type, so each method needs functions of its own.
template <std::size_t index>
struct Method {
  static inline KspFunction petsc_create = nullptr;
  static inline KspFunction petsc_solve = nullptr;

  static PetscErrorCode solve(KSP ksp) { return run_solve(ksp, petsc_solve); }

  static PetscErrorCode create(KSP ksp) {
    const PetscErrorCode code = petsc_create(ksp);
    if (ksp->ops->solve != nullptr) petsc_solve = std::exchange(ksp->ops->solve, solve);
    return code;
  }

  static void extend(const char* type) {
    check(PetscFunctionListFind(KSPList, type, &petsc_create));
    check(KSPRegister(type, create));
  }
};

template <std::size_t... index>
constexpr auto extenders(std::index_sequence<index...> /*indices*/) {
  return std::array{&Method<index>::extend...};
}

std::vector<std::string> krylov_types() {
  check(KSPInitializePackage());
  const char** names = nullptr;
  int count = 0;
  check(PetscFunctionListGet(KSPList, &names, &count));
  const AtScopeEnd free_names([&] { return PetscFree(names); });
  // Some releases count a null at the end.
  return {names, std::find(names, names + count, nullptr)};
}

}  // namespace

void watch_solves() {
  constexpr auto extend = extenders(std::make_index_sequence<80>{});  // PETSc has about 50.
  const std::vector<std::string> types = krylov_types();
  for (std::size_t i = 0; i < std::min(types.size(), extend.size()); ++i) {
    extend[i](types[i].c_str());
  }
}

std::uint64_t current_solve() { return running.number; }

bool is_operator_of_solve(Mat A) {
  return A == running.diagonal_block || A == running.off_diagonal_block;
}

}  // namespace windrow::petsc

// Times the PETSc plug-in against PETSc's own formats, on any number of ranks. -products or -solves
// runs only those, and -quick only shows that all runs.

#include <petscksp.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <memory>
#include <type_traits>
#include <vector>

#include "windrow/io.hpp"

namespace {

using Csr = windrow::io::HostCsr<double>;

struct ProductCase {
  const char* problem;
  const char* quick_problem;
  double target_over_aij;
};

constexpr std::array<ProductCase, 2> product_cases{{
    {"stencil27:128", "stencil27:12", 1.4},
    {"elastic-3dof:64", "elastic-3dof:6", 1.1},
}};

void must(PetscErrorCode code) { PetscCallAbort(PETSC_COMM_WORLD, code); }

void require(bool condition, const char* failure) {
  if (!condition) SETERRABORT(PETSC_COMM_WORLD, PETSC_ERR_PLIB, "%s", failure);
}

struct Destroy {
  void operator()(void* object) const { must(PetscObjectDereference(PetscObject(object))); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

bool has_option(const char* name) {
  PetscBool is_set = PETSC_FALSE;
  must(PetscOptionsHasName(nullptr, nullptr, name, &is_set));
  return is_set == PETSC_TRUE;
}

/// Decides the class of the AIJ matrices that are made from now on, multigrid's own among them.
void use_windrow(bool is_wanted) {
  must(is_wanted ? PetscOptionsSetValue(nullptr, "-mat_seqaij_type", "seqaijwindrow")
                 : PetscOptionsClearValue(nullptr, "-mat_seqaij_type"));
}

/// Ranks get whole nodes of three unknowns, so that AIJ finds its I-nodes.
Owned<Mat> distribute(const Csr& csr) {
  PetscInt order = static_cast<PetscInt>(csr.rows);
  PetscInt rows = PETSC_DECIDE;
  PetscInt end = 0;
  must(PetscSplitOwnershipBlock(PETSC_COMM_WORLD, order % 3 == 0 ? 3 : 1, &rows, &order));
  MPI_Scan(&rows, &end, 1, MPIU_INT, MPI_SUM, PETSC_COMM_WORLD);
  const std::int64_t first = csr.offsets[end - rows];
  const std::int64_t last = csr.offsets[end];

  std::vector<PetscInt> offsets(csr.offsets.begin() + (end - rows), csr.offsets.begin() + end + 1);
  for (PetscInt& offset : offsets) offset -= static_cast<PetscInt>(first);
  const std::vector<PetscInt> columns(csr.columns.begin() + first, csr.columns.begin() + last);
  const std::vector<PetscScalar> values(csr.values.begin() + first, csr.values.begin() + last);

  Mat A = nullptr;
  must(MatCreate(PETSC_COMM_WORLD, &A));
  must(MatSetSizes(A, rows, rows, order, order));
  must(MatSetType(A, MATAIJ));
  must(MatSeqAIJSetPreallocationCSR(A, offsets.data(), columns.data(), values.data()));
  must(MatMPIAIJSetPreallocationCSR(A, offsets.data(), columns.data(), values.data()));
  return Owned<Mat>(A);
}

/// The same on every call.
Owned<Vec> random_vector(Mat A) {
  Vec v = nullptr;
  must(MatCreateVecs(A, &v, nullptr));
  must(VecSetRandom(v, nullptr));
  return Owned<Vec>(v);
}

template <class Work>
double seconds_of(const Work& work) {
  MPI_Barrier(PETSC_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  MPI_Barrier(PETSC_COMM_WORLD);
  return MPI_Wtime() - start;
}

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

/// Of the slowest sample over the fastest, in per cent.
double spread(const std::vector<double>& samples) {
  const auto [fastest, slowest] = std::minmax_element(samples.begin(), samples.end());
  return 100 * (*slowest / *fastest - 1);
}

void judge(const char* peer, double speed_up, double target) {
  must(PetscPrintf(PETSC_COMM_WORLD, "  %.2f x %s, target %.1f: %s\n", speed_up, peer, target,
                   speed_up > target ? "met" : "MISSED"));
}

void race_products(const ProductCase& product, bool is_quick) {
  const char* problem = is_quick ? product.quick_problem : product.problem;
  enum { aij, aij_by_rows, sell, plugin, contenders };
  constexpr std::array<const char*, contenders> names{"AIJ", "AIJ without I-nodes", "SELL",
                                                      "Windrow"};
  std::array<Owned<Mat>, contenders> matrices;
  {
    const Csr csr = windrow::io::generate(problem);
    use_windrow(true);
    matrices[plugin] = distribute(csr);
    use_windrow(false);
    matrices[aij] = distribute(csr);
    must(PetscOptionsSetValue(nullptr, "-mat_no_inode", nullptr));
    matrices[aij_by_rows] = distribute(csr);
    must(PetscOptionsClearValue(nullptr, "-mat_no_inode"));
  }
  Mat converted = nullptr;
  must(MatConvert(matrices[aij].get(), MATSELL, MAT_INITIAL_MATRIX, &converted));
  matrices[sell].reset(converted);

  const Owned<Vec> x = random_vector(matrices[aij].get());
  const Owned<Vec> y = random_vector(matrices[aij].get());
  const auto multiply = [&](int who) { must(MatMult(matrices[who].get(), x.get(), y.get())); };
  const double first_product = seconds_of([&] { multiply(plugin); });
  for (const int who : {aij_by_rows, sell, plugin}) {
    PetscBool is_same = PETSC_FALSE;
    must(MatMultEqual(matrices[aij].get(), matrices[who].get(), 1, &is_same));
    require(is_same == PETSC_TRUE, "a product differs from AIJ's");
  }

  constexpr int rounds = 9;
  constexpr int batch = 3;
  std::array<std::vector<double>, contenders> ms;
  for (int round = 0; round < rounds; ++round) {
    for (int who = 0; who < contenders; ++who) {
      const double seconds = seconds_of([&] {
        for (int call = 0; call < batch; ++call) multiply(who);
      });
      ms[who].push_back(1e3 * seconds / batch);
    }
  }
  must(MatScale(matrices[plugin].get(), 3));
  const double product_after_update = seconds_of([&] { multiply(plugin); });

  must(PetscPrintf(PETSC_COMM_WORLD, "%s\n", problem));
  for (int who = 0; who < contenders; ++who) {
    must(PetscPrintf(PETSC_COMM_WORLD, "  %s: %.1f ms, spread %.0f%%\n", names[who],
                     median(ms[who]), spread(ms[who])));
  }
  must(PetscPrintf(PETSC_COMM_WORLD, "  Windrow's first: %.0f ms, and with new values: %.0f ms\n",
                   1e3 * first_product, 1e3 * product_after_update));
  if (is_quick) return;
  const double faster_aij = std::min(median(ms[aij]), median(ms[aij_by_rows]));
  judge("the faster AIJ", faster_aij / median(ms[plugin]), product.target_over_aij);
  judge("SELL", median(ms[sell]) / median(ms[plugin]), 1);
}

struct SolveTimes {
  std::vector<double> seconds;
  PetscInt iterations = 0;
};

/// From a matrix just assembled, so the preconditioner's set-up and Windrow's analysis count.
void time_solve(const Csr& csr, KSPType method, PCType preconditioner, SolveTimes& times) {
  const Owned<Mat> A = distribute(csr);
  const Owned<Vec> b = random_vector(A.get());
  const Owned<Vec> x = random_vector(A.get());
  KSP ksp = nullptr;
  PC pc = nullptr;
  must(KSPCreate(PETSC_COMM_WORLD, &ksp));
  const Owned<KSP> owner(ksp);
  must(KSPSetOperators(ksp, A.get(), A.get()));
  must(KSPSetType(ksp, method));
  must(KSPGetPC(ksp, &pc));
  must(PCSetType(pc, preconditioner));
  must(KSPSetTolerances(ksp, 1e-8, 0, 1e5, 10000));
  must(KSPSetErrorIfNotConverged(ksp, PETSC_TRUE));
  must(KSPSetFromOptions(ksp));
  times.seconds.push_back(seconds_of([&] { must(KSPSolve(ksp, b.get(), x.get())); }));
  must(KSPGetIterationNumber(ksp, &times.iterations));
}

void race_solves(const char* problem) {
  constexpr int rounds = 3;
  const Csr csr = windrow::io::generate(problem);
  for (const KSPType method : {KSPCG, KSPGMRES}) {
    // Block Jacobi is ILU on each rank.
    for (const PCType preconditioner : {PCJACOBI, PCBJACOBI, PCGAMG}) {
      SolveTimes aij;
      SolveTimes plugin;
      for (int round = 0; round < rounds; ++round) {
        use_windrow(false);
        time_solve(csr, method, preconditioner, aij);
        use_windrow(true);
        time_solve(csr, method, preconditioner, plugin);
      }
      must(PetscPrintf(
          PETSC_COMM_WORLD,
          "%s, %s with %s: AIJ %.2f s in %" PetscInt_FMT
          " iterations, Windrow %.2f s in %" PetscInt_FMT ", %.2f x (spreads %.0f%%, %.0f%%)\n",
          problem, method, preconditioner, median(aij.seconds), aij.iterations,
          median(plugin.seconds), plugin.iterations, median(aij.seconds) / median(plugin.seconds),
          spread(aij.seconds), spread(plugin.seconds)));
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  must(PetscInitialize(&argc, &argv, nullptr, nullptr));
  must(PetscDLLibraryAppend(PETSC_COMM_WORLD, &PetscDLLibrariesLoaded, WINDROW_PETSC_PLUGIN));
  const bool is_quick = has_option("-quick");
  if (!has_option("-solves")) {
    for (const ProductCase& product : product_cases) race_products(product, is_quick);
  }
  if (!has_option("-products")) race_solves(is_quick ? "stencil27-sym:8" : "stencil27-sym:64");
  must(PetscFinalize());
} catch (const std::exception& error) {
  require(false, error.what());
}

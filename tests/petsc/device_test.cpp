// The plug-in has the same bits on every device, and takes arrays that are on its device.

#include <petsc/private/matimpl.h>
#include <petscksp.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "client/grid.hpp"
#include "contents.hpp"
#include "fingerprint.hpp"
#include "mirror.hpp"
#include "placement.hpp"
#include "support/testbed.hpp"

extern "C" PetscErrorCode PetscDLLibraryRegister_windrow_petsc();

namespace windrow::test {
namespace {

using client::EntryList;
using client::must;
using client::Object;
using petsc::Mirror;
using Scalars = std::vector<PetscScalar>;
using Entries = std::map<std::pair<PetscInt, PetscInt>, PetscScalar>;

class WithPetsc : public testing::Environment {
  void SetUp() override {
    must(PetscInitializeNoArguments());
    must(PetscOptionsSetValue(nullptr, "-mat_seqaij_type", "seqaijwindrow"));
    must(PetscOptionsSetValue(nullptr, "-mat_windrow_device", test_device().name().c_str()));
    must(PetscOptionsSetValue(nullptr, "-mat_windrow_threads", "3"));
    must(PetscDLLibraryRegister_windrow_petsc());
  }
  void TearDown() override { must(PetscFinalize()); }
};

const auto* const with_petsc = testing::AddGlobalTestEnvironment(new WithPetsc);

constexpr client::Grid grid{.side = 9, .is_symmetric = true};

Scalars elements_of(Vec v) {
  PetscInt size = 0;
  const PetscScalar* array = nullptr;
  must(VecGetLocalSize(v, &size));
  must(VecGetArrayRead(v, &array));
  Scalars elements(array, array + size);
  must(VecRestoreArrayRead(v, &array));
  return elements;
}

CsrView<PetscScalar> arrays_of(Mat A) { return petsc::csr_of(petsc::sequential_aij_in(A)); }

Entries summed_in_order(const EntryList& list) {
  Entries sums;
  for (std::size_t k = 0; k < list.values.size(); ++k) {
    if (list.rows[k] >= 0 && list.columns[k] >= 0)
      sums[{list.rows[k], list.columns[k]}] += list.values[k];
  }
  return sums;
}

Entries entries_like(Entries pattern, Mat A) {
  for (auto& [place, value] : pattern)
    must(MatGetValues(A, 1, &place.first, 1, &place.second, &value));
  return pattern;
}

void expect_product_of_petscs_arrays(Mat A) {
  const Object<Vec> x = client::right_vector(A, 1);
  const Object<Vec> y = client::left_vector(A, 2);
  must(MatMult(A, x, y));
  const Device cpu = Device::cpu(1);
  Scalars expected(grid.order());
  multiply(cpu, Matrix<PetscScalar>(cpu, arrays_of(A)), elements_of(x), expected);
  EXPECT_EQ(elements_of(y), expected);
}

Object<Mat> with_pattern_from_device(const EntryList& list, MatType type) {
  Object<Mat> A = client::unallocated_matrix(grid, type);
  Array<PetscInt> rows(petsc::placement().device, list.rows);
  Array<PetscInt> columns(petsc::placement().device, list.columns);
  must(MatSetPreallocationCOO(A, rows.size(), rows.data(), columns.data()));
  return A;
}

PetscErrorCode set_from_device(Mat A, const EntryList& list, InsertMode mode = INSERT_VALUES) {
  return MatSetValuesCOO(A, Array<PetscScalar>(petsc::placement().device, list.values).data(),
                         mode);
}

TEST(PetscPlacement, FindsWhichAddressesAreOnAGpu) {
  const petsc::Placement& here = petsc::placement();
  const Array<double> array(here.device, 100);
  const std::vector<double> host(100);
  EXPECT_EQ(here.finds_on_gpu(array.data()), on_gpu());
  EXPECT_EQ(here.finds_on_gpu(array.data() + 99), on_gpu());
  EXPECT_FALSE(here.finds_on_gpu(host.data()));
  EXPECT_FALSE(here.finds_on_gpu(nullptr));
}

TEST(PetscCheck, SeesAChangeInEachThreadsShareAndPiecesThatSwap) {
  constexpr std::ptrdiff_t piece = 1 << 14;
  Scalars values(4 * piece + 5, 1);
  values[0] = 2;
  CsrView<PetscScalar> csr;
  csr.values = values;
  const std::uint64_t before = petsc::hash_of_values(csr);
  for (const std::ptrdiff_t first : {0 * piece, piece, 2 * piece, 3 * piece, 4 * piece}) {
    for (const std::ptrdiff_t i : {first, std::min(first + piece, std::ssize(values)) - 1}) {
      values[i] += 1;
      EXPECT_NE(petsc::hash_of_values(csr), before) << i;
      values[i] -= 1;
    }
  }
  EXPECT_EQ(petsc::hash_of_values(csr), before);
  std::swap(values[0], values[piece]);
  EXPECT_NE(petsc::hash_of_values(csr), before);
}

TEST(GpuCoo, AddsValuesInTheOrderGiven) {
  const EntryList first(grid.order(), 1);
  const EntryList second(grid.order(), 2);
  const Object<Mat> A = with_pattern_from_device(first, MATSEQAIJ);
  must(set_from_device(A, second));
  Entries expected = summed_in_order(second);
  EXPECT_EQ(entries_like(expected, A), expected);
  expect_product_of_petscs_arrays(A);

  must(set_from_device(A, first, ADD_VALUES));
  for (const auto& [place, sum] : summed_in_order(first)) expected[place] += sum;
  EXPECT_EQ(entries_like(expected, A), expected);
  expect_product_of_petscs_arrays(A);

  Object<Mat> copy;
  must(MatDuplicate(A, MAT_DO_NOT_COPY_VALUES, copy.address()));
  must(set_from_device(copy, first));
  EXPECT_EQ(entries_like(expected, copy), summed_in_order(first));
  EXPECT_EQ(entries_like(expected, A), expected);
}

TEST(GpuCoo, UploadsValuesOnlyIfPetscHasChangedThem) {
  const EntryList first(grid.order(), 1);
  const Object<Mat> A = with_pattern_from_device(first, MATSEQAIJ);
  must(set_from_device(A, first));
  const std::int64_t for_the_pattern = Mirror::of(A).uploaded_bytes();
  must(set_from_device(A, EntryList(grid.order(), 2)));
  expect_product_of_petscs_arrays(A);
  EXPECT_EQ(Mirror::of(A).uploaded_bytes(), for_the_pattern);

  must(set_from_device(A, first));
  must(MatScale(A, 3));
  expect_product_of_petscs_arrays(A);
  EXPECT_GT(Mirror::of(A).uploaded_bytes(), for_the_pattern);
}

TEST(GpuCoo, LeavesHostValuesAndParallelMatricesToPetsc) {
  const EntryList list(grid.order(), 1);
  const Object<Mat> sequential = with_pattern_from_device(list, MATSEQAIJ);
  must(set_from_device(sequential, EntryList(grid.order(), 2)));
  must(MatSetValuesCOO(sequential, list.values.data(), INSERT_VALUES));
  const Object<Mat> parallel = with_pattern_from_device(list, MATMPIAIJ);
  must(set_from_device(parallel, list));
  const Entries expected = summed_in_order(list);
  for (Mat A : {Mat{sequential}, Mat{parallel}}) {
    for (const auto& [place, value] : entries_like(expected, A))
      EXPECT_LT(PetscAbsScalar(value - expected.at(place)), 1e-13);
    expect_product_of_petscs_arrays(A);
  }
}

TEST(GpuCoo, RefusesAPatternThatHasChanged) {
  const EntryList list(grid.order(), 1);
  const Object<Mat> A = with_pattern_from_device(list, MATSEQAIJ);
  must(set_from_device(A, list));
  const PetscInt row = 5;
  must(MatZeroRows(A, 1, &row, 0, nullptr, nullptr));
  must(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
  EXPECT_EQ(set_from_device(A, list), PETSC_ERR_ARG_WRONG);
  must(PetscPopErrorHandler());
}

/// Windrow solves with a matrix of that type, and the library on the CPU with a SeqAIJ.
void expect_bits_of_the_library(MatType type) {
  const Device cpu = Device::cpu(1);
  for (const char* kind : {"amg", "ilu"}) {
    SCOPED_TRACE(kind);
    const Object<Mat> on_host = client::matrix_of(grid);
    Object<Mat> A;
    must(MatConvert(on_host, type, MAT_INITIAL_MATRIX, A.address()));
    const Object<Vec> b = client::left_vector(A, 1);
    const Object<Vec> x = client::right_vector(A, 2);
    Object<KSP> ksp;
    must(KSPCreate(PETSC_COMM_WORLD, ksp.address()));
    must(KSPSetOperators(ksp, A, A));
    must(PetscOptionsInsertString(nullptr,
                                  "-ksp_type windrow -pc_type windrow -ksp_rtol 0 -ksp_atol 1e-6"));
    must(PetscOptionsSetValue(nullptr, "-pc_windrow_type", kind));
    must(KSPSetFromOptions(ksp));

    const CsrView<PetscScalar> csr = arrays_of(on_host);
    auto M = Preconditioner<PetscScalar>::named(cpu, kind, csr);
    for (int round = 0; round < 2; ++round) {
      must(KSPSolve(ksp, b, x));
      const Matrix<PetscScalar> matrix(cpu, csr);
      Scalars expected(grid.order());
      const SolveReport report = Solver<PetscScalar>(cpu, Method::cg, matrix, M)
                                     .solve(elements_of(b), expected, {.rtol = 0, .atol = 1e-6});
      EXPECT_TRUE(report.converged());
      EXPECT_EQ(elements_of(x), expected);

      PC pc = nullptr;
      must(KSPGetPC(ksp, &pc));
      must(PCApply(pc, b, x));
      M.apply(cpu, elements_of(b), expected);
      EXPECT_EQ(elements_of(x), expected);

      must(MatShift(A, 0.25));
      must(MatShift(on_host, 0.25));
      M.refresh(csr);
    }
  }
}

TEST(PetscSolve, HasTheBitsOfTheLibraryOnTheCpu) { expect_bits_of_the_library(MATSEQAIJ); }

class GpuMatrixOfPetsc : public testing::Test {
  void SetUp() override {
    if (!petsc::placement().petsc_gpu) GTEST_SKIP() << "this PETSc has no matrices on this GPU";
  }

 protected:
  static void expect_mirror_of(Mat A) {
    const Object<Vec> x = client::right_vector(A, 1);
    const Object<Vec> y = client::left_vector(A, 2);
    must(MatMult(A, x, y));
    const Device& gpu = petsc::placement().device;
    Array<PetscScalar> product(gpu, grid.order());
    multiply(gpu, Mirror::of(A).matrix(), Array<PetscScalar>(gpu, elements_of(x)), product);
    const Scalars expected = elements_of(y);
    const Scalars found = product.to_host();
    for (std::size_t i = 0; i < found.size(); ++i)
      ASSERT_LT(PetscAbsScalar(found[i] - expected[i]), 1e-12) << "row " << i;
  }
};

TEST_F(GpuMatrixOfPetsc, SolvesWithTheBitsOfTheLibraryOnTheCpu) {
  expect_bits_of_the_library(petsc::seqaij_on_gpu);
}

TEST_F(GpuMatrixOfPetsc, IsFollowedWithoutAVisitToTheHost) {
  const EntryList list(grid.order(), 1);
  const Object<Mat> A = client::unallocated_matrix(grid, petsc::seqaij_on_gpu);
  list.preallocate(A);
  for (const PetscInt seed : {1, 2}) {
    must(set_from_device(A, EntryList(grid.order(), seed)));
    expect_mirror_of(A);
#ifdef PETSC_HAVE_DEVICE
    EXPECT_EQ(static_cast<Mat>(A)->offloadmask, PETSC_OFFLOAD_GPU);
#endif
  }

  PetscScalar* values = nullptr;
  must(MatSeqAIJGetCSRAndMemType(A, nullptr, nullptr, &values, nullptr));
  fill(petsc::placement().device, 7, device_view(values, 5));
  expect_mirror_of(A);
  EXPECT_EQ(Mirror::of(A).uploaded_bytes(), 0);
}

TEST_F(GpuMatrixOfPetsc, MayHaveEmptyRowsAndChangeItsPattern) {
  const Object<Mat> A = client::unallocated_matrix(grid, petsc::seqaij_on_gpu);
  client::preallocate(A);
  must(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  for (const PetscInt row : {-1, 700, 3}) {
    must(MatSetValue(A, row, 5, 2, INSERT_VALUES));
    client::assemble(A);
    expect_mirror_of(A);
  }
}

}  // namespace
}  // namespace windrow::test

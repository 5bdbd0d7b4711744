// Gives each C++ block of the manual the names that it assumes, and checks what it computed.
// extract_cpp.py writes the blocks, each under the name of its page and section.

#include <gtest/gtest.h>

#include <cstdio>
#include <iostream>
#include <span>
#include <vector>
#include <windrow/windrow.hpp>

#ifdef WITH_IO
#include <windrow/io.hpp>

#include "io/scratch_folder.hpp"
#endif

namespace wr = windrow;

namespace {

using Doubles = std::vector<double>;
using Indices = std::vector<int>;

/// [ 2 -1 ]
/// [-1  3 ] and two vectors, on the CPU, where host memory serves for every operand.
struct Manual : testing::Test {
  wr::Device device = wr::Device::cpu();
  int rows = 2;
  int cols = 2;
  int n = 2;
  int base = 0;
  Indices offsets{0, 2, 4};
  Indices columns{0, 1, 0, 1};
  Doubles values{2, -1, -1, 3};
  wr::CsrView<double> csr_view{rows, cols, offsets, columns, values};
  wr::Matrix<double> A{device, csr_view};
  double alpha = 2;
  double beta = -1;
  Doubles x{1, 10};
  Doubles y{3, 4};
  Doubles z{0, 0};
  const Doubles product{-8, 29};

  Doubles times_x(const wr::Matrix<double>& matrix) {
    wr::multiply(device, matrix, x, z);
    return z;
  }
};

// The blocks declare names that the fixture has too.
#pragma GCC diagnostic ignored "-Wshadow"

TEST_F(Manual, Views) {
  double* const pointer = x.data();
#include "getting-started/vectors.inc"
  EXPECT_EQ(on_gpu.memory(), wr::Memory::device);
  EXPECT_EQ(wr::dot(device, on_host, shared), 101);
  EXPECT_EQ(wr::norm(device, tail), 10);
}

TEST_F(Manual, ResultAsCoefficient) {
#include "getting-started/vectors-2.inc"
  EXPECT_EQ(y, (Doubles{43, 430}));
}

TEST_F(Manual, Products) {
#include "operations/products.inc"
  EXPECT_EQ(y, product);
  EXPECT_EQ(z, (Doubles{-45, 95}));
}

TEST_F(Manual, VectorOperations) {
  const std::vector<Doubles> basis{{0, 1}, {1, 1}, {1, 0}};
  const Doubles w{5, 7};
  const int k = 2;
  Doubles h(k);
#include "operations/vectors.inc"
  EXPECT_EQ(z, (Doubles{-0.5, 8}));
  EXPECT_EQ(h, (Doubles{7, 12}));
  EXPECT_DOUBLE_EQ(size * size, 64.25);
}

TEST_F(Manual, Matrix) {
  const Indices row_indices{0, 0, 1, 1};
  const auto blocks = wr::to_bsr(device, csr_view, {2, 2});
  const auto bsr_view = blocks.view();
#include "matrices/matrix.inc"
  for (const auto* matrix : {&A, &B, &C}) EXPECT_EQ(times_x(*matrix), product);
}

TEST_F(Manual, WiderVectors) {
  const std::vector<float> narrow{1, 0x1p-24F, 0, 1};
  const wr::CsrView csr_view{rows, cols, offsets, columns, narrow};
  const Doubles host_x{1, 1};
#include "matrices/vectors-wider-than-the-matrix.inc"
  EXPECT_EQ(y.to_host(), (Doubles{1 + 0x1p-24, 1}));
}

TEST_F(Manual, DeclaredSymmetry) {
#include "matrices/symmetric-and-hermitian-matrices.inc"
  EXPECT_EQ(times_x(K), product);
}

TEST_F(Manual, Renumbering) {
#include "matrices/renumbering.inc"
  EXPECT_EQ(order.at(0) + order.at(1), 1);
  EXPECT_FALSE(is_worth_it);
}

TEST_F(Manual, ChangingValues) {
#include "matrices/changing-values.inc"
  wr::update_values(device, J, Doubles{1, 0, 0, 1});
  EXPECT_EQ(times_x(J), x);
}

TEST_F(Manual, SlicedEllpack) {
  const int slice_height = 2;
  const Indices slice_offsets{0, 4};
  const Indices columns{0, 0, 1, 1};
  const Indices row_lengths{2, 2};
#include "matrices/sliced-ellpack.inc"
  EXPECT_EQ(y, product);
}

TEST_F(Manual, Blocks) {
  const Indices offsets{0, 1};
  const Indices columns{0};
  const Doubles values{2, -1, 99, -1, 3, 99};
#include "matrices/blocks.inc"
  EXPECT_EQ(y, product);
}

TEST_F(Manual, PackedMatrix) {
  const Doubles values{2, -1, 3};
  const Doubles pairs{1, 99, 1, 99};
#include "matrices/packed-matrices.inc"
  EXPECT_EQ(y, (Doubles{4 + 8, 2 - 29}));
}

TEST_F(Manual, PackedBatch) {
  const int count = 2;
  const Doubles values{2, -1, 3, 1, 0, 1};
  const std::vector<double*> y_pointers{y.data(), z.data()};
#include "matrices/batches.inc"
  EXPECT_EQ(y, (Doubles{-16 - 3, 58 - 4}));
  EXPECT_EQ(z, (Doubles{2, 20}));
}

void expect_solution(const Doubles& found, const Doubles& exact) {
  for (std::size_t i = 0; i < exact.size(); ++i) EXPECT_NEAR(found[i], exact[i], 1e-7);
}

TEST_F(Manual, AutomaticSolve) {
  const Doubles b{0, 5};
#include "solvers/the-automatic-solve.inc"
  expect_solution(x, {1, 2});
}

TEST_F(Manual, Factors) {
  const Doubles b{0, 5};
#include "factors/incomplete-factors.inc"
  EXPECT_EQ(report.iterations, 1);
  expect_solution(x, {1, 2});
}

TEST_F(Manual, TriangularSolve) {
  const Doubles b{2, 5};
#include "factors/triangular-solves.inc"
  expect_solution(x, {1, 2});
}

TEST_F(Manual, Methods) {
  const Doubles b{0, 5};
#include "solvers/methods.inc"
  EXPECT_TRUE(report.converged());
  expect_solution(x, {1, 2});
}

TEST_F(Manual, ChoosingByName) {
  const Doubles b{0, 5};
#include "solvers/choosing-by-name.inc"
  expect_solution(x, {1, 2});
}

TEST_F(Manual, SeveralVectors) {
  const Doubles x_values{1, 0, 10, 1};
  Doubles y_values{3, 4, 99, 0, 0};
  const int leading = 3;
#include "several-vectors/products.inc"
  EXPECT_EQ(y_values, (Doubles{-19, 54, 99, -2, 6}));
}

TEST_F(Manual, SeveralRightHandSides) {
  const Doubles b_values{0, 5, 2, -1};
  Doubles x_values(4);
#include "several-vectors/solves.inc"
  EXPECT_TRUE(reports.at(1).converged());
  expect_solution(x_values, {1, 2, 1, 0});
}

TEST_F(Manual, Batch) {
  const int count = 2;
  const Doubles all_values{2, -1, -1, 3, 1, 0, 0, 2};
  const Doubles x{1, 10, 3, 4};
  Doubles b(4);
  Doubles solution(4);
#include "batches/batches-of-small-systems.inc"
  EXPECT_EQ(b, (Doubles{-8, 29, 3, 8}));
  EXPECT_TRUE(reports.at(1).converged());
  expect_solution(solution, x);
}

TEST_F(Manual, Multigrid) {
  const Doubles b{0, 5};
#include "multigrid/multigrid.inc"
  EXPECT_TRUE(report.converged());
  expect_solution(x, {1, 2});
}

TEST_F(Manual, Modes) {
  const Doubles coordinates{3, 4};
#include "multigrid/systems-and-their-modes.inc"
  EXPECT_EQ(modes.size(), 6);
  EXPECT_EQ(M.levels().size(), 1U);
}

TEST_F(Manual, Callbacks) {
  const auto launch_stencil = [](const double* in, double* out, void* /*stream*/) {
    out[0] = 2 * in[0] - in[1];
    out[1] = 3 * in[1] - in[0];
    return true;
  };
  const Doubles b{0, 5};
#include "solvers/callbacks.inc"
  expect_solution(x, {1, 2});
}

TEST_F(Manual, Tuning) {
#include "tuning/tuning.inc"
  const wr::Matrix<double> tuned{device, csr_view};
  EXPECT_EQ(wr::to_csr(device, tuned).values.to_host(), values);
}

#ifdef WITH_IO
using ManualWithFiles = wr::test::InScratchFolder;

TEST_F(ManualWithFiles, ReadsAndWrites) {
  wr::io::write_matrix("bcsstk28.tar.gz", wr::io::generate("poisson2d:2").view());
#include "files/files-and-generated-problems.inc"
  EXPECT_EQ(wr::io::read_vector<double>("y.mtx.gz"), Doubles(4, 2));
  EXPECT_EQ(P.rows(), 1'000'000);
}
#else
TEST(ManualWithFiles, ReadsAndWrites) { GTEST_SKIP() << "it needs WINDROW_IO"; }
#endif

}  // namespace

// Generated problems, against their recipes.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "io_checks.hpp"

namespace windrow::test {
namespace {

using Entries = std::map<std::pair<std::int64_t, std::int64_t>, double>;

Entries entries_of(const std::string& problem) {
  const io::HostCsr<double> A = io::generate(problem);
  Entries entries;
  for (std::int64_t row = 0; row < A.rows; ++row) {
    for (std::int64_t k = A.offsets[row]; k < A.offsets[row + 1]; ++k) {
      entries[{row, A.columns[k]}] = A.values[k];
    }
  }
  return entries;
}

/// How far apart two nodes of a grid are, along each axis.
std::array<std::int64_t, 3> distance(std::int64_t a, std::int64_t b, std::int64_t n) {
  return {std::abs(a % n - b % n), std::abs(a / n % n - b / n % n),
          std::abs(a / n / n - b / n / n)};
}

std::string with_size(const io::ProblemFamily& family, int size) {
  return family.usage.substr(0, family.usage.find(':') + 1) + std::to_string(size);
}

TEST(Generate, EveryFamilyGivesSortedCsrWithoutZeros) {
  for (const io::ProblemFamily& family : io::problem_families()) {
    for (const int size : {1, 2, 11}) {
      SCOPED_TRACE(with_size(family, size));
      const io::HostCsr<double> A = io::generate(with_size(family, size));
      EXPECT_NO_THROW(validate(Device::cpu(), A.view()));
      // On a mesh's flat sides, some angles are right.
      const auto zeros = std::count(A.values.begin(), A.values.end(), 0.0);
      EXPECT_TRUE(zeros == 0 || family.usage.starts_with("tet-"));
      for (std::int64_t row = 0; row < A.rows; ++row) {
        const auto end = A.columns.begin() + A.offsets[row + 1];
        ASSERT_EQ(std::adjacent_find(A.columns.begin() + A.offsets[row], end, std::greater_equal{}),
                  end);
      }
    }
  }
}

// Linear elements represent a linear field exactly, so its energy is that of the unit cube only if
// the tetrahedra fill that without overlap.
TEST(Generate, TetrahedraGiveAStretchItsExactEnergy) {
  constexpr int n = 9;
  const std::vector<double> modes = io::generate_modes("tet-elastic:9");
  const std::int64_t nodes = n * (n + 1) * (n + 1);
  ASSERT_EQ(std::ssize(modes), 6 * 3 * nodes);
  EXPECT_EQ(io::generate_modes("tet-poisson:9"), std::vector<double>(nodes, 1));
  EXPECT_TRUE(io::generate_modes("poisson2d:9").empty());
  // The first rotation shows each node's x, less that of the first node. The last node is at 1.
  const auto from_first = [&](std::int64_t node) { return modes[3 * 3 * nodes + 3 * node + 1]; };
  const auto x_of = [&](std::int64_t node) { return 1 + from_first(node) - from_first(nodes - 1); };

  for (const auto& [name, unknowns, modulus] :
       {std::tuple{"tet-poisson:9", 1, 1.0}, {"tet-elastic:9", 3, 0.7 / (1.3 * 0.4)}}) {
    const Entries entries = entries_of(name);
    double energy = 0;
    for (const auto& [at, value] : entries) {
      ASSERT_EQ(value, entries.at({at.second, at.first}));
      if (at.first % unknowns == 0 && at.second % unknowns == 0)
        energy += x_of(at.first / unknowns) * value * x_of(at.second / unknowns);
    }
    EXPECT_NEAR(energy, modulus, 1e-10) << name;
  }
}

TEST(Generate, StencilsMatchTheirDefinitions) {
  struct Stencil {
    std::string name;
    int nodes;
    int most_steps;
    int unknowns;
    double diagonal;  ///< 0 if the values are random.
  };
  for (const Stencil& stencil : std::vector<Stencil>{{"poisson2d", 16, 1, 1, 4},
                                                     {"poisson3d", 64, 1, 1, 6},
                                                     {"stencil5", 16, 1, 1, 0},
                                                     {"stencil7", 64, 1, 1, 0},
                                                     {"stencil7-sym", 64, 1, 1, 0},
                                                     {"stencil27", 64, 3, 1, 0},
                                                     {"stencil27-sym", 64, 3, 1, 0},
                                                     {"stencil27-const", 64, 3, 1, 26},
                                                     {"elastic-3dof", 64, 3, 3, 0}}) {
    Entries expected;
    for (int row = 0; row < stencil.nodes * stencil.unknowns; ++row) {
      for (int column = 0; column < stencil.nodes * stencil.unknowns; ++column) {
        const auto [x, y, z] = distance(row / stencil.unknowns, column / stencil.unknowns, 4);
        if (std::max({x, y, z}) > 1 || x + y + z > stencil.most_steps) continue;
        expected[{row, column}] = row == column ? stencil.diagonal : -1;
      }
    }
    const Entries found = entries_of(stencil.name + ":4");
    EXPECT_TRUE(std::equal(found.begin(), found.end(), expected.begin(), expected.end(),
                           [&](const auto& a, const auto& b) {
                             return stencil.diagonal == 0 ? a.first == b.first : a == b;
                           }))
        << stencil.name;
  }
}

TEST(Generate, RandomValuesNeverRepeat) {
  const io::HostCsr<double> A = io::generate("stencil27:10");
  const std::set<double> distinct(A.values.begin(), A.values.end());
  EXPECT_EQ(distinct.size(), A.values.size());
  EXPECT_NEAR(*distinct.begin(), -1, 0.01);
  EXPECT_NEAR(*distinct.rbegin(), 1, 0.01);
}

TEST(Generate, SymmetricStencilsAreDiagonallyDominant) {
  for (const char* problem : {"stencil7-sym:5", "stencil27-sym:5"}) {
    const Entries entries = entries_of(problem);
    std::vector<double> margin(125);
    for (const auto& [at, value] : entries) {
      EXPECT_EQ(value, entries.at({at.second, at.first}));
      margin.at(at.first) += at.first == at.second ? value : -std::abs(value);
    }
    EXPECT_GT(*std::min_element(margin.begin(), margin.end()), 0) << problem;
  }
}

TEST(Generate, MeshKeepsItsShareOfNeighboursSymmetrically) {
  constexpr int n = 16;
  const Entries mesh = entries_of("mesh:16");
  const Entries blocks = entries_of("mesh-3dof:16");
  for (const auto& [at, value] : mesh) {
    const auto [x, y, z] = distance(at.first, at.second, n);
    ASSERT_TRUE(x <= 2 && y <= 2 && z <= 1);
    ASSERT_TRUE(mesh.contains({at.second, at.first}));
    ASSERT_TRUE(blocks.contains({3 * at.first + 2, 3 * at.second}));
  }
  EXPECT_EQ(blocks.size(), 9 * mesh.size());
  constexpr double nodes = n * n * n;
  constexpr double neighbours = (5 * n - 6) * (5 * n - 6) * (3 * n - 2) - nodes;
  EXPECT_NEAR((static_cast<double>(mesh.size()) - nodes) / neighbours, 0.19, 0.005);
}

TEST(Generate, RmatFillsEachQuadrantAsItsRecipePredicts) {
  constexpr int scale = 10;
  constexpr int n = 1 << scale;
  const auto quadrant = [](std::int64_t row, std::int64_t column, int level) {
    return (row >> level & 1) * 2 + (column >> level & 1);
  };
  std::array<double, 4> expected{};
  for (int cell = 0; cell < n * n; ++cell) {
    double probability = 1;
    for (int level = 0; level < scale; ++level) {
      probability *= std::array{0.57, 0.19, 0.19, 0.05}[quadrant(cell / n, cell % n, level)];
    }
    expected[quadrant(cell / n, cell % n, scale - 1)] += 1 - std::pow(1 - probability, 16 * n);
  }
  std::array<double, 4> found{};
  for (const auto& [at, value] : entries_of("rmat:10")) {
    ++found[quadrant(at.first, at.second, scale - 1)];
  }
  for (int q = 0; q < 4; ++q) EXPECT_NEAR(found[q], expected[q], 3 * std::sqrt(expected[q]));
}

TEST(Generate, CircuitHasShortRowsAndTenLongOnes) {
  constexpr int n = 130'000;
  const io::HostCsr<double> A = io::generate("circuit:130000");
  int long_rows = 0;
  double links = 0;
  double far_links = 0;
  for (int row = 0; row < n; ++row) {
    const auto first = A.columns.begin() + A.offsets[row];
    const auto last = A.columns.begin() + A.offsets[row + 1];
    ASSERT_TRUE(std::binary_search(first, last, row));
    if (last - first == n / 13) {
      ++long_rows;
      continue;
    }
    ASSERT_LE(last - first, 8);
    links += static_cast<double>(last - first - 1);
    far_links += static_cast<double>(
        std::count_if(first, last, [&](int column) { return std::abs(column - row) > 1000; }));
  }
  EXPECT_EQ(long_rows, 10);
  EXPECT_NEAR(links / n, 4, 0.03);
  EXPECT_NEAR(far_links / links, 0.05, 0.003);
}

TEST(Generate, RoutersHaveFourLinksOnAverageAndAPowerLaw) {
  constexpr int n = 100'000;
  const io::HostCsr<double> A = io::generate("routers:100000");
  EXPECT_NEAR(static_cast<double>(A.values.size()) / n, 4, 0.2);
  const auto with_at_least = [&](int links) {
    double rows = 0;
    for (int row = 0; row < n; ++row) rows += A.offsets[row + 1] - A.offsets[row] >= links ? 1 : 0;
    return rows;
  };
  EXPECT_NEAR(std::log10(with_at_least(10) / with_at_least(100)), 1.14, 0.15);
}

// Published timings name these problems, so they must not drift with the platform or the release.
TEST(Generate, ProblemsKeepTheirBits) {
  std::uint64_t fingerprint = 0;
  for (const char* problem : {"stencil27-sym:6", "mesh-3dof:6", "rmat:9", "circuit:3000"}) {
    for (const auto& [at, value] : entries_of(problem)) {
      fingerprint = fingerprint * 1'000'003 + at.second + std::bit_cast<std::uint64_t>(value);
    }
  }
  EXPECT_EQ(fingerprint, 5467115111543477961U);
}

TEST(Generate, RefusesBadNamesAndSizes) {
  const std::vector<std::pair<std::string, std::string>> causes = {
      {"poison3d:5", "unknown problem; the problems are poisson2d:N, poisson3d:N"},
      {"rmat", "expected rmat:SCALE"},
      {"mesh:", "whole number"},
      {"mesh:0", "whole number"},
      {"mesh:-3", "whole number"},
      {"mesh:1e2", "whole number"},
      {"poisson3d:1291", "limit of 2147483647"},
      {"rmat:31", "limit of 2147483647"},
      {"circuit:99999999999999999999", "limit of 2147483647"},
      {"elastic-3dof:890", "GB of memory"}};
  for (const auto& entry : causes) {
    EXPECT_TRUE(contains(error_of(ErrorCode::invalid_argument, [&] { io::generate(entry.first); }),
                         entry.second));
  }
}

}  // namespace
}  // namespace windrow::test

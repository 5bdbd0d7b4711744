// The table of generated problems, their values, and the checks on a problem's name and size.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "io/host_memory.hpp"
#include "io/problems/pattern.hpp"
#include "io/problems/random.hpp"
#include "io/problems/tetrahedra.hpp"
#include "windrow/error.hpp"
#include "windrow/io.hpp"
#include "windrow/preconditioner.hpp"

namespace windrow::io {
namespace {

void random_values(Row row) {
  for (std::int64_t k = 0; k < row.length; ++k) {
    row.values[k] = 2 * Random(Purpose::value, row.index, row.columns[k]).fraction() - 1;
  }
}

/// Symmetric, with a diagonal that just outweighs the rest of its row: positive definite.
void definite_values(Row row) {
  double weight = 0;
  std::int64_t diagonal = 0;
  for (std::int64_t k = 0; k < row.length; ++k) {
    const std::int64_t column = row.columns[k];
    if (column == row.index) {
      diagonal = k;
      continue;
    }
    const auto [low, high] = std::minmax(row.index, column);
    row.values[k] = -Random(Purpose::value, low, high).fraction();
    weight -= row.values[k];
  }
  row.values[diagonal] = row.length > 1 ? 1.001 * weight : 1;
}

template <int Diagonal>
void laplacian_values(Row row) {
  for (std::int64_t k = 0; k < row.length; ++k) {
    row.values[k] = row.columns[k] == row.index ? Diagonal : -1;
  }
}

/// A pattern, and how large it is for a given size, known before it is built.
struct Shape {
  std::string_view size_name;
  Pattern (*build)(std::int64_t size);
  double (*rows)(double size);
  double entries_per_row;  ///< The mean, or a little more.
};

double square(double n) { return n * n; }
double cube(double n) { return n * n * n; }

constexpr Shape five_point{"N", five_point_pattern, square, 5};
constexpr Shape seven_point{"N", seven_point_pattern, cube, 7};
constexpr Shape twenty_seven_point{"N", twenty_seven_point_pattern, cube, 27};
constexpr Shape mesh{"N", mesh_pattern, cube, 15.1};
constexpr Shape tetrahedra{"N", tetrahedra_pattern, [](double n) { return n * square(n + 1); },
                           15.1};
constexpr Shape graph{"SCALE", rmat_pattern, [](double scale) { return std::exp2(scale); }, 16};
constexpr Shape network{"ROWS", routers_pattern, [](double rows) { return rows; }, 4.4};
constexpr Shape netlist{"ROWS", circuit_pattern, [](double rows) { return rows; }, 5.8};

template <const Shape& Nodes>
constexpr Shape three_unknowns{
    Nodes.size_name, [](std::int64_t n) { return with_unknowns(Nodes.build(n), 3); },
    [](double n) { return 3 * Nodes.rows(n); }, 3 * Nodes.entries_per_row};

struct Family {
  std::string_view name;
  Shape shape;
  void (*set_values)(Row);
  std::string_view description;
  MatrixSize::Source source = MatrixSize::Source::problem;
  std::vector<double> (*modes)(std::int64_t size) = nullptr;

  std::string usage() const { return std::string(name) + ":" + std::string(shape.size_name); }
};

constexpr auto constant = MatrixSize::Source::constant_stencil;

std::vector<double> constant_mode(std::int64_t n) {
  std::vector<double> mode = zeros<double>(n * (n + 1) * (n + 1));
  std::ranges::fill(mode, 1);
  return mode;
}

std::vector<double> rigid_modes(std::int64_t n) {
  return rigid_body_modes(Device::cpu(), tetrahedra_coordinates(n), 3).to_host();
}

constexpr std::array families = {
    Family{"poisson2d", five_point, laplacian_values<4>, "5-point Laplacian on an N x N grid",
           constant},
    Family{"poisson3d", seven_point, laplacian_values<6>, "7-point Laplacian on an N x N x N grid",
           constant},
    Family{"stencil5", five_point, random_values, "5 points on an N x N grid, random values"},
    Family{"stencil7", seven_point, random_values, "7 points on an N x N x N grid, random values"},
    Family{"stencil7-sym", seven_point, definite_values, "the same, symmetric positive definite"},
    Family{"stencil27", twenty_seven_point, random_values,
           "27 points on an N x N x N grid, random values"},
    Family{"stencil27-sym", twenty_seven_point, definite_values,
           "the same, symmetric positive definite"},
    Family{"stencil27-const", twenty_seven_point, laplacian_values<26>,
           "the same, with 26 on the diagonal and -1 off it", constant},
    Family{"mesh", mesh, random_values, "N x N x N nodes, each with about 14 random neighbours"},
    Family{"mesh-3dof", three_unknowns<mesh>, random_values, "the same, with 3 unknowns a node"},
    Family{"elastic-3dof", three_unknowns<twenty_seven_point>, random_values,
           "27 points on an N x N x N grid, with 3 unknowns a node"},
    Family{"tet-poisson", tetrahedra, diffusion_values,
           "linear elements on irregular tetrahedra in N x N x N cells",
           MatrixSize::Source::problem, constant_mode},
    Family{"tet-elastic", three_unknowns<tetrahedra>, elasticity_values,
           "the same for elasticity, with 3 unknowns a node", MatrixSize::Source::problem,
           rigid_modes},
    Family{"rmat", graph, random_values, "power-law graph of 2^SCALE vertices, 16 edges a vertex"},
    Family{"routers", network, random_values, "power-law graph in regions, 4 edges a vertex"},
    Family{"circuit", netlist, random_values,
           "short rows near the diagonal, and 10 very long ones"},
};

const Family* find_family(std::string_view name) {
  const auto found = std::find_if(families.begin(), families.end(),
                                  [&](const Family& family) { return family.name == name; });
  return found == families.end() ? nullptr : &*found;
}

[[noreturn]] void refuse(std::string_view problem, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, std::string(problem) + ": " + cause);
}

const Family& family_of(std::string_view problem) {
  if (const Family* family = find_family(problem.substr(0, problem.find(':')))) return *family;
  std::string known;
  for (const Family& family : families) known += (known.empty() ? "" : ", ") + family.usage();
  refuse(problem, "unknown problem; the problems are " + known);
}

std::int64_t size_of(std::string_view problem, const Family& family,
                     const MemoryNeed& memory_need) {
  const std::string_view text = problem.substr(std::min(family.name.size() + 1, problem.size()));
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  const bool overflows = error == std::errc::result_out_of_range;
  if (end != text.data() + text.size() || (size == 0 && !overflows)) {
    refuse(problem, "expected " + family.usage() + ", where " +
                        std::string(family.shape.size_name) + " is a whole number, 1 or more");
  }

  const double rows = family.shape.rows(static_cast<double>(size));
  if (overflows || rows > max_dimension) {
    refuse(problem, "more rows than the limit of " + std::to_string(max_dimension));
  }
  constexpr double entry_bytes = sizeof(std::int32_t) + sizeof(double);
  const double entries = rows * family.shape.entries_per_row;
  const double matrix = rows * sizeof(std::int64_t) + entries * entry_bytes;
  const double work = memory_need ? memory_need({rows, rows, entries, false, family.source}) : 0;
  if (const auto shortage = memory_shortage(std::max(matrix, work))) {
    refuse(problem, "the matrix " + *shortage);
  }
  return static_cast<std::int64_t>(size);
}

}  // namespace

HostCsr<double> generate(std::string_view problem, const MemoryNeed& memory_need) {
  const Family& family = family_of(problem);
  const std::int64_t size = size_of(problem, family, memory_need);
  Pattern pattern = family.shape.build(size);

  const std::int64_t rows = pattern.rows();
  HostCsr<double> A{rows, rows, std::move(pattern.offsets), std::move(pattern.columns), {}};
  A.values = zeros<double>(A.offsets.back());
  parallel_for(rows, [&](std::int64_t row) {
    const std::int64_t first = A.offsets[row];
    family.set_values(
        {row, A.offsets[row + 1] - first, A.columns.data() + first, A.values.data() + first, size});
  });
  return A;
}

std::vector<double> generate_modes(std::string_view problem) {
  const Family& family = family_of(problem);
  const std::int64_t size = size_of(problem, family, {});
  return family.modes != nullptr ? family.modes(size) : std::vector<double>();
}

std::vector<ProblemFamily> problem_families() {
  std::vector<ProblemFamily> list;
  list.reserve(families.size());
  for (const Family& family : families) {
    list.push_back({family.usage(), std::string(family.description)});
  }
  return list;
}

}  // namespace windrow::io

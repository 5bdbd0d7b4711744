#pragma once

// Problems for multigrid, among them those that break other libraries.

#include <functional>
#include <string>

#include "solve/systems.hpp"

namespace windrow::test {

/// Diffusion on a square. A link between two nodes has a `weight`, and one to the boundary is
/// fixed.
inline TestMatrix<double> diffusion(
    int side, const std::function<double(int, int)>& weight = [](int, int) { return 1; },
    double to_boundary = 1) {
  TestMatrix<double> A = diagonal_matrix(std::vector<double>(side * side));
  for (int i = 0; i < A.rows; ++i) {
    for (const int along : {i % side, i / side})
      A.entries[i].value += along == 0 || along == side - 1 ? to_boundary : 0;
    for (const int j : {i % side == side - 1 ? A.rows : i + 1, i + side}) {
      if (j >= A.rows) continue;
      const double w = weight(i, j);
      A.entries.insert(A.entries.end(), {{i, i, w}, {j, j, w}, {i, j, -w}, {j, i, -w}});
    }
  }
  return A.merged();
}

/// With each entry replaced by `change(row, column, value)`.
template <class T = double, class V, class Change>
TestMatrix<T> changed(const TestMatrix<V>& A, const Change& change) {
  TestMatrix<T> result{A.rows, A.cols, {}};
  for (const auto& [row, column, value] : A.entries)
    result.entries.push_back({row, column, static_cast<T>(change(row, column, value))});
  return result;
}

/// For a complex T, every unknown is also turned by a phase of its own.
template <class T>
TestMatrix<T> in_type(const TestMatrix<double>& A) {
  return changed<T>(A, [](int row, int column, double value) {
    if constexpr (is_complex<T>) {
      return std::polar(1.0, 1.0 * (row * 37 % 101 - column * 37 % 101)) * value;
    } else {
      return value;
    }
  });
}

/// Bilinear elements on cells that are 100 times as long as they are high.
inline TestMatrix<double> stretched_elements(int side) {
  TestMatrix<double> A{side * side, side * side, {}};
  for (int i = 0; i < A.rows * 9; ++i) {
    const int row = i / 9;
    const int x = i % 3 - 1;
    const int y = i % 9 / 3 - 1;
    const auto is_inside = [&](int at) { return at >= 0 && at < side; };
    const auto term = [](int along, int across) {
      return (along == 0 ? 2 : -1) * (across == 0 ? 4 : 1);
    };
    if (is_inside(row % side + x) && is_inside(row / side + y))
      A.entries.push_back({row, row + x + y * side, term(x, y) + 1e4 * term(y, x)});
  }
  return A;
}

/// A flow that circles the square's centre, by upwind differences.
inline TestMatrix<double> convection(int side, double peclet) {
  TestMatrix<double> A = diffusion(side);
  for (int i = 0; i < A.rows; ++i) {
    const double x = 2.0 * (i % side + 1) / (side + 1) - 1;
    const int line = i / side;
    const double y = 2.0 * (line + 1) / (side + 1) - 1;
    const auto blow = [&](double speed, int along, int step) {
      const int back = speed > 0 ? -1 : 1;
      A.entries.push_back({i, i, peclet * std::abs(speed)});
      if (along + back >= 0 && along + back < side)
        A.entries.push_back({i, i + back * step, -peclet * std::abs(speed)});
    };
    blow(y * (1 - x * x), i % side, 1);
    blow(-x * (1 - y * y), line, side);
  }
  return A.merged();
}

/// A beam of springs between all neighbours of an uneven lattice.
struct Truss {
  TestMatrix<double> A;
  std::vector<double> coordinates;

  /// `hold` ties the first end to the ground.
  Truss(int length, int width, int dimensions, double hold = 1) {
    const int nodes = length * width * (dimensions == 3 ? width : 1);
    const auto grid_point = [&](int i) {
      return std::array{i % length, i / length % width, i / length / width};
    };
    Random random(3);
    A = {nodes * dimensions, nodes * dimensions, {}};
    for (int row = 0; row < A.rows; ++row) {
      coordinates.push_back(1000 + grid_point(row / dimensions)[row % dimensions] +
                            random.between(0, 30) / 100.0);
      A.entries.push_back({row, row, row / dimensions % length == 0 ? hold : 0});
    }
    for (int i = 0; i < nodes; ++i) {
      for (int near = 14; near < 27; ++near) {
        const int j = i + near % 3 - 1 + length * (near / 3 % 3 - 1 + width * (near / 9 - 1));
        const auto is_near = [&](int axis) {
          return std::abs(grid_point(i)[axis] - grid_point(j)[axis]) <= 1;
        };
        if (j < nodes && is_near(0) && is_near(1) && is_near(2))
          add_spring(i * dimensions, j * dimensions, dimensions);
      }
    }
    A = A.merged();
  }

 private:
  void add_spring(int i, int j, int dimensions) {
    const auto apart = [&](int axis) { return coordinates[i + axis] - coordinates[j + axis]; };
    for (int r = 0; r < dimensions; ++r) {
      for (int c = 0; c < dimensions; ++c) {
        const double w = apart(r) * apart(c);
        A.entries.insert(
            A.entries.end(),
            {{i + r, i + c, w}, {j + r, j + c, w}, {i + r, j + c, -w}, {j + r, i + c, -w}});
      }
    }
  }
};

struct Exhibit {
  std::string name;
  TestMatrix<double> A;
  Method method = Method::cg;
  /// The most iterations, over those of plain Poisson.
  double most_iterations = 1.5;
};

inline std::vector<Exhibit> scalar_exhibits(int side) {
  const TestMatrix<double> plain = diffusion(side);
  const int rows = plain.rows;
  Random random(7);
  const auto drawn = [&](const auto& draw) {
    std::vector<double> numbers(rows);
    std::ranges::generate(numbers, draw);
    return numbers;
  };
  const std::vector<double> sizes =
      drawn([&] { return std::pow(10, random.between(-300, 300) / 100.0); });
  const std::vector<double> signs = drawn([&] { return random.among({-1, 1}); });
  const std::vector<double> resistances = drawn([&] { return random.one_in(2) ? 1 : 1e-6; });
  const auto is_fixed = [&](int i) { return i % side == 0 || i % 97 == 0; };
  const auto with_fixed = [&](bool clears_columns, double diagonal) {
    return changed(plain, [&](int i, int j, double a) {
      return is_fixed(i) || (clears_columns && is_fixed(j)) ? (i == j) * diagonal : a;
    });
  };
  const auto without_zeros = [](TestMatrix<double> A) {
    std::erase_if(A.entries, [](const auto& entry) { return entry.value == 0; });
    return A;
  };
  const auto with_hub = [&](TestMatrix<double> A, double w) {
    for (int i = 1; i < rows; ++i)
      A.entries.insert(A.entries.end(), {{i, i, w}, {0, 0, w}, {i, 0, -w}, {0, i, -w}});
    return A.merged();
  };
  TestMatrix<double> expander = diagonal_matrix(std::vector(rows, 1e-3));
  for (int link = 0; link < 4 * rows; ++link) {
    const int i = link / 4;
    const int j = random.between(0, rows - 1);
    expander.entries.insert(expander.entries.end(), {{i, i, 1}, {j, j, 1}, {i, j, -1}, {j, i, -1}});
  }
  const auto in_one_part = [&](int i, int j) {
    return i % side / 4 == j % side / 4 && i / side / 4 == j / side / 4;
  };

  return {
      {"plain", plain},
      {"order 1", dense<double>({{3}})},
      {"diagonal", diagonal_matrix(sizes)},
      {"weak links", changed(plain, [](int i, int j, double a) { return i == j ? a : a / 100; })},
      {"fixed rows, cut", without_zeros(with_fixed(true, 1))},
      {"fixed rows, zeros", with_fixed(true, 1)},
      {"fixed rows, left in the columns", with_fixed(false, 1), Method::gmres},
      {"fixed rows of the other sign", with_fixed(true, -1), Method::gmres},
      {"empty rows", without_zeros(with_fixed(true, 0))},
      {"penalty",
       changed(plain, [&](int i, int j, double a) { return i == j && is_fixed(i) ? 1e30 : a; }),
       Method::cg, 3},
      {"negative", changed(plain, [](int, int, double a) { return -a; })},
      {"tiny", changed(plain, [](int, int, double a) { return 1e-20 * a; })},
      {"huge", changed(plain, [](int, int, double a) { return 1e200 * a; })},
      {"D A D", changed(plain, [&](int i, int j, double a) { return sizes[i] * sizes[j] * a; }),
       Method::cg, 3},
      {"Neumann", laplacian<double>(side, side)},
      {"floating parts",
       without_zeros(diffusion(
           side, [&](int i, int j) { return in_one_part(i, j) ? 1 + sizes[i] / 500 : 0; }, 0))},
      {"star", with_hub(diagonal_matrix(std::vector(rows, 1e-3)), 1)},
      {"dense row", with_hub(plain, 1e-3)},
      {"heavy dense row", with_hub(plain, 1)},
      {"random graph", expander.merged()},
      {"anisotropy", diffusion(side, [](int i, int j) { return j == i + 1 ? 1e4 : 1; }), Method::cg,
       2},
      {"stretched elements", stretched_elements(side), Method::cg, 2},
      {"jumps",
       diffusion(side, [&](int i, int j) { return 2 / (resistances[i] + resistances[j]); }),
       Method::cg, 2},
      {"positive links", changed(plain, [](int, int, double a) { return std::abs(a); })},
      {"links of either sign",
       changed(plain, [&](int i, int j, double a) { return signs[i] * signs[j] * a; })},
      {"some convection", convection(side, 1), Method::gmres},
      {"central differences",
       changed(plain,
               [&](int i, int j, double a) {
                 return a + (std::abs(j - i) == 1 ? 1.6 : 1.2) * ((j > i) - (j < i));
               }),
       Method::gmres, 2.5},
      {"much convection", convection(side, 1000), Method::gmres, 3},
  };
}

/// One that has a solution even if A is singular.
template <class T>
std::vector<T> image_of_random(const TestMatrix<T>& A) {
  const std::vector<T> x = Random(2).vector<T>(A.rows);
  std::vector<T> b(A.rows);
  for (const auto& [row, column, value] : A.entries) b[row] += value * x[column];
  return b;
}

template <class T>
struct Cycled : Solved<T> {
  std::vector<LevelStatistics> levels;

  double complexity() const {
    double entries = 0;
    for (const LevelStatistics& level : levels) entries += static_cast<double>(level.entries);
    return entries / static_cast<double>(levels.at(0).entries);
  }
};

template <class T>
Cycled<T> solve_with_multigrid(const Device& device, const TestMatrix<T>& host,
                               Method method = Method::cg,
                               const PreconditionerOptions& options = {},
                               std::int64_t most_iterations = 200) {
  const Matrix<T> A = host.on(device);
  const Preconditioner<T> M = amg(device, A, options);
  return {solve_with(device, Solver(device, method, A, M), image_of_random(host),
                     {.max_iterations = most_iterations}),
          M.levels()};
}

}  // namespace windrow::test

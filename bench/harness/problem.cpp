#include "harness/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <random>
#include <stdexcept>

namespace windrow::bench {
namespace {

template <class T>
using Real = decltype(std::real(T{}));

/// Numbers of either sign, of magnitude 0.5 to 1.5.
class Random {
 public:
  double real() {
    const double value = std::uniform_real_distribution(-1.0, 1.0)(engine_);
    return value + std::copysign(0.5, value);
  }

  template <class T>
  std::vector<T> vector(std::size_t size) {
    std::vector<T> numbers(size);
    for (T& number : numbers) {
      number = static_cast<Real<T>>(real());
      if constexpr (!std::is_floating_point_v<T>) number.imag(static_cast<Real<T>>(real()));
    }
    return numbers;
  }

 private:
  std::mt19937_64 engine_;
};

/// `side` is 1 above the diagonal, 0 on it and -1 below it.
template <class T, class Given>
T converted(Given value, int side) {
  if constexpr (std::is_floating_point_v<Given> && !std::is_floating_point_v<T>) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const std::uint64_t scrambled = (bits ^ bits >> 32) * 0x9e37'79b9'7f4a'7c15;
    return T(std::complex(value, side * (0.5 + static_cast<double>(scrambled) * 0x1p-64)));
  } else {
    return static_cast<T>(value);
  }
}

}  // namespace

template <class T>
std::vector<T> random_vector(std::int64_t size) {
  return Random().vector<T>(size);
}

template <class T, class Given>
Problem<T> make_problem(const io::HostCsr<Given>& matrix) {
  if (matrix.columns.size() > std::numeric_limits<std::int32_t>::max()) {
    throw std::runtime_error("the peers take at most 2^31 - 1 entries");
  }
  Problem<T> problem{
      static_cast<std::int32_t>(matrix.rows),         static_cast<std::int32_t>(matrix.cols),
      {matrix.offsets.begin(), matrix.offsets.end()}, matrix.columns,
      std::vector<T>(matrix.values.size()),           random_vector<T>(matrix.cols)};
#pragma omp parallel for schedule(dynamic, 4096)
  for (std::int32_t row = 0; row < problem.rows; ++row) {
    for (std::int32_t e = problem.offsets[row]; e < problem.offsets[row + 1]; ++e) {
      problem.values[e] =
          converted<T>(matrix.values[e], std::clamp(matrix.columns[e] - row, -1, 1));
    }
  }
  return problem;
}

template <class T>
Problem<T> tile_diagonally(const Problem<T>& tile, std::int64_t entries) {
  const auto tile_entries = static_cast<std::int32_t>(tile.entries());
  const auto copies = static_cast<std::int32_t>((entries + tile_entries - 1) / tile_entries);
  Problem<T> tiled{tile.rows * copies, tile.cols * copies, {0}, {}, {}, {}};
  for (std::int32_t copy = 0; copy < copies; ++copy) {
    for (std::int32_t row = 1; row <= tile.rows; ++row) {
      tiled.offsets.push_back(copy * tile_entries + tile.offsets[row]);
    }
    for (const std::int32_t column : tile.columns) {
      tiled.columns.push_back(copy * tile.cols + column);
    }
  }
  Random random;
  tiled.values = random.vector<T>(tiled.columns.size());
  tiled.x = random.vector<T>(tiled.cols);
  return tiled;
}

template <class T>
Reference<T>::Reference(const Problem<T>& problem) : y_(problem.rows), tolerance_(problem.rows) {
  using Wide = std::conditional_t<std::is_floating_point_v<T>, double, std::complex<double>>;
#pragma omp parallel for schedule(dynamic, 4096)
  for (std::int32_t row = 0; row < problem.rows; ++row) {
    Wide sum = 0;
    double magnitude = 0;
    for (std::int32_t e = problem.offsets[row]; e < problem.offsets[row + 1]; ++e) {
      const Wide term = Wide(problem.values[e]) * Wide(problem.x[problem.columns[e]]);
      sum += term;
      magnitude += std::abs(std::real(term)) + std::abs(std::imag(term));
    }
    y_[row] = sum;
    const double length = problem.offsets[row + 1] - problem.offsets[row];
    tolerance_[row] = 2 * (length + 4) * std::numeric_limits<Real<T>>::epsilon() * magnitude +
                      std::numeric_limits<Real<T>>::min();
  }
}

template <class T>
void Reference<T>::check(const std::string& contender, const std::vector<T>& y) const {
  for (std::size_t row = 0; row < y_.size(); ++row) {
    const std::complex<double> error = std::complex<double>(y[row]) - y_[row];
    if (!(std::abs(error.real()) <= tolerance_[row] && std::abs(error.imag()) <= tolerance_[row])) {
      throw std::runtime_error(fmt::format("{} is wrong: y[{}] is {}, but should be {}", contender,
                                           row, std::real(y[row]), y_[row].real()));
    }
  }
}

#define WINDROW_INSTANTIATE(T)                                          \
  template Problem<T> make_problem(const io::HostCsr<double>&);         \
  template Problem<T> tile_diagonally(const Problem<T>&, std::int64_t); \
  template std::vector<T> random_vector(std::int64_t);                  \
  template class Reference<T>;
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)
template Problem<std::complex<float>> make_problem(const io::HostCsr<std::complex<double>>&);
template Problem<std::complex<double>> make_problem(const io::HostCsr<std::complex<double>>&);

}  // namespace windrow::bench

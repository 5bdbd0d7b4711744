#include "suites/packed_problem.hpp"

#include <fmt/format.h>

#include <limits>
#include <stdexcept>

#include "harness/problem.hpp"

namespace windrow::bench {

template <class T>
ResidentPacked<T>::ResidentPacked(const Device& on, int order, std::int64_t problems)
    : device(on),
      n(order),
      count(problems),
      values(on, count * values_each(), uninitialized),
      y(on, count * n),
      host_x_(random_vector<T>(count * n)) {
  constexpr std::int64_t prime = 1'000'003;
  period_ = random_vector<T>(std::min(values.size(), prime));
  std::reverse(period_.begin(), period_.end());  // So that it does not start as x does.
  x = {on, host_x_};
  const Array<T> period(on, period_);
  for (std::int64_t first = 0; first < values.size(); first += prime) {
    const std::int64_t size = std::min(prime, values.size() - first);
    copy(on, {period.data(), size, on.memory()},
         VectorView<T>(values.data() + first, size, on.memory()));
  }
}

template <class T>
T ResidentPacked<T>::entry(std::int64_t problem, std::int64_t row, std::int64_t col) const {
  const bool upper = triangle == Triangle::upper;
  const bool mirrored = upper ? row > col : row < col;
  if (mirrored) std::swap(row, col);
  const std::int64_t column_start = upper ? col * (col + 1) / 2 : col * (2LL * n - col - 1) / 2;
  const T value = period_[(problem * values_each() + column_start + row) % std::ssize(period_)];
  if constexpr (!std::is_floating_point_v<T>) {
    if (row == col) return value.real();
    if (mirrored) return std::conj(value);
  }
  return value;
}

template <class T>
void ResidentPacked<T>::check(const std::string& contender) const {
  using Wide = std::complex<double>;
  constexpr std::int64_t most_terms = 4'000'000;
  constexpr double epsilon = std::numeric_limits<decltype(std::abs(T{}))>::epsilon();
  const std::vector<T> result = y.to_host();
  const std::int64_t step = (y.size() * n / most_terms) | 1;
  for (std::int64_t row = 0; row < y.size(); ++row) {
    // No number is above 1.5 in either part.
    bool right = std::abs(std::real(result[row])) <= 4.5 * n;
    if (row % step == 0 || row + 1 == y.size()) {
      Wide sum = 0;
      for (int col = 0; col < n; ++col)
        sum += Wide(entry(row / n, row % n, col)) * Wide(host_x_[row / n * n + col]);
      // The errors of random terms grow as a square root, far below what is promised.
      right = std::abs(Wide(result[row]) - sum) <= 16 * epsilon * (n + 4);
    }
    if (!right) throw std::runtime_error(fmt::format("{} is wrong in y[{}]", contender, row));
  }
}

#define WINDROW_INSTANTIATE(T) template class ResidentPacked<T>;
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench

#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "windrow/io.hpp"
#include "windrow/matrix.hpp"

namespace windrow::bench {

/// A product to time, as every contender gets it: sorted CSR with 32-bit indices, and x.
template <class T>
struct Problem {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::vector<std::int32_t> offsets;
  std::vector<std::int32_t> columns;
  std::vector<T> values;
  std::vector<T> x;

  std::int64_t entries() const { return std::ssize(columns); }
  CsrView<T> view() const { return {rows, cols, offsets, columns, values}; }

  std::int64_t csr_bytes() const { return entries() * (4 + sizeof(T)) + 4 * (rows + 1LL); }
  /// The matrix, x and y, each moved once.
  std::int64_t floor_bytes() const { return csr_bytes() + (0LL + rows + cols) * sizeof(T); }
};

template <class T>
io::HostCsr<T> sorted(const io::HostCoo<T>& coo) {
  const Device host = Device::cpu();
  const auto csr = to_csr<std::int64_t>(host, Matrix<T>(host, coo.view()));
  return {csr.rows, csr.cols, csr.offsets.to_host(), csr.columns.to_host(), csr.values.to_host()};
}

/// Numbers of either sign, of magnitude 0.5 to 1.5 in each part.
template <class T>
std::vector<T> random_vector(std::int64_t size);

/// With a random x. If T is complex, a real matrix gets imaginary parts that are as random as its
/// values: a symmetric one becomes Hermitian, and a constant diagonal stays constant.
template <class T, class Given>
Problem<T> make_problem(const io::HostCsr<Given>& matrix);

/// Copies of `tile` along the diagonal, to `entries` or just more, each with values of its own.
template <class T>
Problem<T> tile_diagonally(const Problem<T>& tile, std::int64_t entries);

/// The product in double, and how far from it a right result may be.
template <class T>
class Reference {
 public:
  explicit Reference(const Problem<T>& problem);

  /// Throws if any element of `y` is wrong.
  void check(const std::string& contender, const std::vector<T>& y) const;

 private:
  std::vector<std::complex<double>> y_;
  std::vector<double> tolerance_;
};

}  // namespace windrow::bench

#define WINDROW_BENCH_FOR_TYPES(each) \
  each(float) each(double) each(std::complex<float>) each(std::complex<double>)

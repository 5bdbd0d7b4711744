#pragma once

// Matrix Market files and generated problems. Link windrow::io.

#include <complex>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "windrow/export.h"
#include "windrow/sparse_views.hpp"

namespace windrow::io {

/// Coordinates on the host, counted from 0. Both triangles are there, and repeats are kept.
template <Value T>
struct HostCoo {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int32_t> row_indices;
  std::vector<std::int32_t> columns;
  std::vector<T> values;

  /// It lasts as long as this object does.
  CooView<T> view() const { return {rows, cols, row_indices, columns, values}; }
};

/// CSR on the host, counted from 0, with each row's columns ascending and distinct.
template <Value T>
struct HostCsr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> columns;
  std::vector<T> values;

  /// It lasts as long as this object does.
  CsrView<T> view() const { return {rows, cols, offsets, columns, values}; }
};

using AnyCoo = std::variant<HostCoo<double>, HostCoo<std::complex<double>>>;
using AnyVector = std::variant<std::vector<double>, std::vector<std::complex<double>>>;

struct ReadOptions {
  /// Called now and then with the entries read so far and the number that the header declares,
  /// which is 0 for plain numbers. It may throw to cancel the read.
  std::function<void(std::int64_t done, std::int64_t total)> progress = {};
};

/// Reads a Matrix Market file, plain, compressed or in a tar archive. "-" is standard input.
WINDROW_API AnyCoo read_matrix(const std::filesystem::path& path, const ReadOptions& options = {});

/// Reads an n x 1 or 1 x n matrix, or plain numbers, one a line.
WINDROW_API AnyVector read_vector(const std::filesystem::path& path,
                                  const ReadOptions& options = {});

/// The same two for one value type, as in `read_matrix<double>(path)`. A complex file needs a
/// complex T, and a finite value must fit in T.
template <Value T>
WINDROW_API HostCoo<T> read_matrix(const std::filesystem::path& path,
                                   const ReadOptions& options = {});
template <Value T>
WINDROW_API std::vector<T> read_vector(const std::filesystem::path& path,
                                       const ReadOptions& options = {});

/// Writes a host vector as an n x 1 Matrix Market array, with the fewest digits that read back
/// exactly. A name that ends in .gz, .bz2, .xz or .zst compresses it, and "-" is standard output.
/// A file appears whole or not at all; a pipe or a device is written as it goes.
template <Value T>
WINDROW_API void write_vector(const std::filesystem::path& path, VectorView<const T> x);

template <class Vector>
void write_vector(const std::filesystem::path& path, const Vector& x) {
  write_vector(path, VectorView<const detail::Element<Vector>>(x));
}

/// Writes a host matrix as general coordinates, in the order given, and otherwise as above.
template <Value T>
WINDROW_API void write_matrix(const std::filesystem::path& path, const CsrView<T>& A);
template <Value T>
WINDROW_API void write_matrix(const std::filesystem::path& path, const CooView<T>& A);

/// Writes any other text in the same way.
WINDROW_API void write_text(const std::filesystem::path& path, std::string_view text);

/// Throws now if `path` could not be opened for writing, so that no long computation is wasted.
/// It leaves nothing behind.
WINDROW_API void check_writable(const std::filesystem::path& path);

/// Builds a problem such as "poisson3d:100". The same name always gives the same matrix.
WINDROW_API HostCsr<double> generate(std::string_view problem);

/// A family of generated problems, as a help text shows it.
struct ProblemFamily {
  std::string usage;  ///< As in "poisson3d:N".
  std::string description;
};

WINDROW_API std::vector<ProblemFamily> problem_families();

}  // namespace windrow::io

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

#include "windrow/export.hpp"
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

  CsrView<T> view() const { return {rows, cols, offsets, columns, values}; }
};

using AnyCoo = std::variant<HostCoo<double>, HostCoo<std::complex<double>>>;
using AnyVector = std::variant<std::vector<double>, std::vector<std::complex<double>>>;

struct ReadOptions {
  /// Called now and then with the entries read so far and the number that the header declares.
  std::function<void(std::int64_t done, std::int64_t total)> progress = {};
};

/// Reads a Matrix Market file, plain, compressed or in a tar archive. "-" is standard input.
WINDROW_API AnyCoo read_matrix(const std::filesystem::path& path, const ReadOptions& options = {});

/// Reads an n x 1 or 1 x n matrix, or plain numbers, one a line.
WINDROW_API AnyVector read_vector(const std::filesystem::path& path,
                                  const ReadOptions& options = {});

/// Builds a problem such as "poisson3d:100". The same name always gives the same matrix.
WINDROW_API HostCsr<double> generate(std::string_view problem);

/// A family of generated problems, as a help text shows it.
struct ProblemFamily {
  std::string usage;  ///< As in "poisson3d:N".
  std::string description;
};

WINDROW_API std::vector<ProblemFamily> problem_families();

/// Whether `text` is meant for `generate` and not for `read_matrix`: no file has that name, and it
/// is a family's name or has the form "word:size". It may still be misspelt.
WINDROW_API bool names_problem(std::string_view text);

}  // namespace windrow::io

#pragma once

// Matrix Market and NumPy files, and generated problems. Link windrow::io.

#include <complex>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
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

/// Vectors of one length, one after the other.
struct AnyVectors {
  std::int64_t count = 0;
  AnyVector values = {};
};

/// What is known of a matrix before it is read or generated. The counts are doubles because a size
/// that a file claims can overflow any integer.
struct MatrixSize {
  /// A file gives coordinates. A generated problem gives CSR, and a stencil may be constant.
  enum class Source { file, problem, constant_stencil };

  double rows = 0;
  double cols = 0;
  double entries = 0;  ///< With both triangles.
  bool is_complex = false;
  Source source = Source::file;
};

/// The most bytes of host memory that a program will hold for a matrix of this size.
using MemoryNeed = std::function<double(const MatrixSize&)>;

/// The least of the machine's memory, the control group's limit and `ulimit`, in bytes.
WINDROW_API double usable_memory();

struct ReadOptions {
  /// Called now and then with the entries read so far and the number that the header declares,
  /// which is 0 for plain numbers. It may throw to cancel the read.
  std::function<void(std::int64_t done, std::int64_t total)> progress = {};
  /// A file is refused at its size line if this is more than the usable memory. Without it, the
  /// entries, the row offsets and the two vectors of a product count. For an .npz file it is
  /// called before each array, with the sizes known by then and 0 for the others.
  MemoryNeed memory_need = {};
};

/// Reads a Matrix Market file, plain, compressed or in a tar archive; a sparse matrix from
/// scipy.sparse.save_npz; or a dense array from numpy.save. "-" is standard input.
WINDROW_API AnyCoo read_matrix(const std::filesystem::path& path, const ReadOptions& options = {});

/// Reads an n x 1 or 1 x n matrix, a NumPy array of one dimension, or a column of plain numbers,
/// which may have a header line.
WINDROW_API AnyVector read_vector(const std::filesystem::path& path,
                                  const ReadOptions& options = {});

/// Reads what `read_vector` does as one vector, and any other matrix as its columns.
WINDROW_API AnyVectors read_vectors(const std::filesystem::path& path,
                                    const ReadOptions& options = {});

/// `read_matrix` and `read_vector` for one value type, as in `read_matrix<double>(path)`. A complex
/// file needs a complex T, and a finite value must fit in T.
template <Value T>
WINDROW_API HostCoo<T> read_matrix(const std::filesystem::path& path,
                                   const ReadOptions& options = {});
template <Value T>
WINDROW_API std::vector<T> read_vector(const std::filesystem::path& path,
                                       const ReadOptions& options = {});

/// Writes a host vector as an n x 1 Matrix Market array, with the fewest digits that read back
/// exactly, or as a NumPy array of T if the name ends in .npy. A further .gz, .bz2, .xz or .zst
/// compresses it, and "-" is standard output. A name that ends in .npz is refused.
/// A file appears whole or not at all; a pipe or a device is written as it goes.
/// If x holds `count` vectors, one after the other, they become as many columns.
template <Value T>
WINDROW_API void write_vector(const std::filesystem::path& path, VectorView<const T> x,
                              std::int64_t count = 1);

template <class Vector>
void write_vector(const std::filesystem::path& path, const Vector& x, std::int64_t count = 1) {
  write_vector(path, VectorView<const detail::Element<Vector>>(x), count);
}

/// Writes a host matrix as general coordinates, in the order given, and otherwise as above.
/// A name that ends in .npy is refused too.
template <Value T>
WINDROW_API void write_matrix(const std::filesystem::path& path, const CsrView<T>& A);
template <Value T>
WINDROW_API void write_matrix(const std::filesystem::path& path, const CooView<T>& A);

/// Writes any other text in the same way as a matrix.
WINDROW_API void write_text(const std::filesystem::path& path, std::string_view text);

/// Throws now if `path` could not be opened for writing, so that no long computation is wasted.
/// It leaves nothing behind.
WINDROW_API void check_writable(const std::filesystem::path& path);

/// A write to a file fills `temporary`, and then renames it to `target`.
struct Replacement {
  std::filesystem::path target;  ///< Where symbolic links lead.
  /// For a signal handler to remove. Further writes into that folder at the same time use others.
  std::filesystem::path temporary;
};

/// What a write to `path` would replace or create; nothing for a stream, a pipe or a device.
WINDROW_API std::optional<Replacement> replacement_for(const std::filesystem::path& path);

/// Builds a problem such as "poisson3d:100". The same name always gives the same matrix. It
/// refuses a problem if the matrix, or `memory_need` for it, is more than the usable memory.
WINDROW_API HostCsr<double> generate(std::string_view problem, const MemoryNeed& memory_need = {});

/// The near-null vectors of "tet-poisson:N" or "tet-elastic:N", one after the other, as multigrid
/// takes them. The other problems have none.
WINDROW_API std::vector<double> generate_modes(std::string_view problem);

/// A family of generated problems, as a help text shows it.
struct ProblemFamily {
  std::string usage;  ///< As in "poisson3d:N".
  std::string description;
};

WINDROW_API std::vector<ProblemFamily> problem_families();

}  // namespace windrow::io

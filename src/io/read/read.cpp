// Reads a file as a matrix or as a vector, and the entries that follow a Matrix Market header.

#include <complex>
#include <string>

#include "io/host_memory.hpp"
#include "io/read/dense_npy.hpp"
#include "io/read/fields.hpp"
#include "io/read/header.hpp"
#include "io/read/line_reader.hpp"
#include "io/read/mirror_check.hpp"
#include "io/read/plain_vector.hpp"
#include "io/read/progress.hpp"
#include "io/read/read_failure.hpp"
#include "io/read/sparse_npz.hpp"
#include "windrow/io.hpp"

namespace windrow::io {
namespace {

using Complex = std::complex<double>;

/// Calls `read_entry(fields)` on each data line, and checks that there are as many as declared.
template <class ReadEntry>
void for_each_entry(LineReader& lines, const Header& header, const ReadOptions& options,
                    const ReadEntry& read_entry) {
  const std::string declared = std::to_string(header.entries) + " that line " +
                               std::to_string(lines.line_number()) + " calls for";
  for (std::int64_t done = 0; done < header.entries;) {
    if (!lines.next_data_line()) {
      lines.fail("too few entries: the file ends after " + std::to_string(done) + " of the " +
                 declared);
    }
    Fields fields(lines);
    read_entry(fields);
    report_progress(options, ++done, header.entries);
  }
  if (lines.next_data_line()) {
    lines.fail("too many entries: " + quote(lines.line()) + " follows the " + declared);
  }
  lines.finish();
}

/// The last fields of a line.
template <class T>
T read_value(Fields& fields, const Header& header) {
  const bool array = header.layout == Layout::array;
  if constexpr (std::same_as<T, Complex>) {
    const Complex value{fields.real("real part"), fields.real("imaginary part")};
    fields.expect_end_of_value(array ? "a real and an imaginary part"
                                     : "two indices, a real and an imaginary part");
    return value;
  } else if (header.field == Field::pattern) {
    fields.expect_end("two indices, since the banner says pattern");
    return 1;
  } else {
    const double value = fields.real("value");
    fields.expect_end_of_value(array ? "one real value" : "two indices and one real value");
    return value;
  }
}

template <class T>
T mirror_image(T value, Symmetry symmetry) {
  if constexpr (std::same_as<T, Complex>) {
    if (symmetry == Symmetry::hermitian) return std::conj(value);
  }
  return symmetry == Symmetry::skew ? -value : value;
}

/// With both triangles.
std::int64_t most_stored(const Header& header) {
  if (header.layout == Layout::array) return header.rows * header.cols;
  return header.symmetry == Symmetry::general ? header.entries : 2 * header.entries;
}

template <class T>
inline void add_entry(HostCoo<T>& A, std::int64_t row, std::int64_t column, T value,
                      std::int64_t declared) {
  append(A.row_indices, static_cast<std::int32_t>(row), declared);
  append(A.columns, static_cast<std::int32_t>(column), declared);
  append(A.values, value, declared);
}

template <class T>
HostCoo<T> read_coordinates(LineReader& lines, const Header& header, const ReadOptions& options) {
  HostCoo<T> A{header.rows, header.cols, {}, {}, {}};
  const std::int64_t room = most_stored(header);
  MirrorCheck mirrors;
  for_each_entry(lines, header, options, [&](Fields& fields) {
    const std::int64_t row = fields.integer("row index", 1, header.rows) - 1;
    const std::int64_t column = fields.integer("column index", 1, header.cols) - 1;
    add_entry(A, row, column, read_value<T>(fields, header), room);
    if (header.symmetry != Symmetry::general) mirrors.note(row, column, lines.line_number());
  });
  mirrors.verify(A.row_indices, A.columns, lines);
  return A;
}

template <class T>
std::vector<T> read_values(LineReader& lines, const Header& header, const ReadOptions& options) {
  std::vector<T> values;
  for_each_entry(lines, header, options, [&](Fields& fields) {
    append(values, read_value<T>(fields, header), header.entries);
  });
  return values;
}

/// An array goes down each column, from the diagonal if it has a symmetry. A skew-symmetric one
/// leaves out the diagonal, which is zero.
template <class T>
HostCoo<T> read_array(LineReader& lines, const Header& header, const ReadOptions& options) {
  const std::vector<T> values = read_values<T>(lines, header, options);
  const bool skew = header.symmetry == Symmetry::skew;
  const std::int64_t stored = header.entries + (skew ? header.rows : 0);

  HostCoo<T> A{header.rows, header.cols, {}, {}, {}};
  auto next = values.begin();
  for (std::int64_t column = 0; std::ssize(A.values) < stored; ++column) {
    const std::int64_t top = header.symmetry == Symmetry::general ? 0 : column;
    for (std::int64_t row = top; row < header.rows; ++row) {
      add_entry(A, row, column, skew && row == column ? T{} : *next++, most_stored(header));
    }
  }
  return A;
}

template <class T>
void add_other_triangle(HostCoo<T>& A, const Header& header) {
  const std::size_t listed = A.values.size();
  const std::int64_t room = most_stored(header);
  for (std::size_t k = 0; k < listed; ++k) {
    if (A.row_indices[k] == A.columns[k]) continue;
    add_entry(A, A.columns[k], A.row_indices[k], mirror_image(A.values[k], header.symmetry), room);
  }
}

template <class T>
HostCoo<T> read_matrix_of(LineReader& lines, const Header& header, const ReadOptions& options) {
  HostCoo<T> A = header.layout == Layout::array ? read_array<T>(lines, header, options)
                                                : read_coordinates<T>(lines, header, options);
  if (header.symmetry != Symmetry::general) add_other_triangle(A, header);
  return A;
}

template <class T>
std::vector<T> by_columns(const HostCoo<T>& A) {
  std::vector<T> x = zeros<T>(A.rows * A.cols);
  for (std::size_t k = 0; k < A.values.size(); ++k)
    x[A.columns[k] * A.rows + A.row_indices[k]] += A.values[k];
  return x;
}

/// A single row is one vector too. `source` is the file or its lines.
template <class Source>
std::int64_t count_vectors(Source& source, const Header& header, bool takes_several) {
  if (header.rows == 1 || header.cols == 1) return 1;
  if (!takes_several) {
    source.fail("expected a vector, with one column or one row, but this matrix is " +
                shape_of(header));
  }
  const double numbers = static_cast<double>(header.rows) * static_cast<double>(header.cols);
  if (const auto shortage = memory_shortage(numbers * (header.field == Field::complex ? 16 : 8)))
    source.fail("a dense " + shape_of(header) + " matrix " + *shortage);
  return header.cols;
}

template <class T>
std::vector<T> read_vectors_of(LineReader& lines, const Header& header,
                               const ReadOptions& options) {
  if (header.layout == Layout::array && header.symmetry == Symmetry::general) {
    return read_values<T>(lines, header, options);
  }
  return by_columns(read_matrix_of<T>(lines, header, options));
}

AnyCoo read_text_matrix(InputFile& file, const ReadOptions& options) {
  LineReader lines(file);
  if (!find_banner(lines)) {
    lines.fail("not a Matrix Market file: " + quote(lines.line()) +
               " comes before a banner such as '%%MatrixMarket matrix coordinate real general'");
  }
  const Header header = read_header(lines, options.memory_need);
  if (header.field == Field::complex) return read_matrix_of<Complex>(lines, header, options);
  return read_matrix_of<double>(lines, header, options);
}

AnyVectors read_text_vectors(InputFile& file, const ReadOptions& options, bool takes_several) {
  LineReader lines(file);
  if (!find_banner(lines)) return {1, read_plain_vector(lines, options)};
  const Header header = read_header(lines, options.memory_need);
  const std::int64_t count = count_vectors(lines, header, takes_several);
  if (header.field == Field::complex)
    return {count, read_vectors_of<Complex>(lines, header, options)};
  return {count, read_vectors_of<double>(lines, header, options)};
}

AnyVectors read_npz_vectors(InputFile& file, const ReadOptions& options, bool takes_several) {
  const auto convert = [&]<class T>(const HostCoo<T>& A) -> AnyVectors {
    const Field field = std::same_as<T, Complex> ? Field::complex : Field::real;
    return {count_vectors(file, {.field = field, .rows = A.rows, .cols = A.cols}, takes_several),
            by_columns(A)};
  };
  return std::visit(convert, read_npz_matrix(file, options));
}

AnyVectors read_any_vectors(const std::filesystem::path& path, const ReadOptions& options,
                            bool takes_several) {
  InputFile file(path);
  try {
    if (file.content() == Content::npy) return read_npy_vectors(file, options, takes_several);
    if (file.content() == Content::zip) return read_npz_vectors(file, options, takes_several);
  } catch (const ReadFailure& failure) {
    file.fail(failure.what());
  }
  return read_text_vectors(file, options, takes_several);
}

}  // namespace

AnyCoo read_matrix(const std::filesystem::path& path, const ReadOptions& options) {
  InputFile file(path);
  try {
    if (file.content() == Content::npy) return read_npy_matrix(file, options);
    if (file.content() == Content::zip) return read_npz_matrix(file, options);
  } catch (const ReadFailure& failure) {
    file.fail(failure.what());
  }
  return read_text_matrix(file, options);
}

AnyVector read_vector(const std::filesystem::path& path, const ReadOptions& options) {
  return read_any_vectors(path, options, false).values;
}

AnyVectors read_vectors(const std::filesystem::path& path, const ReadOptions& options) {
  return read_any_vectors(path, options, true);
}

}  // namespace windrow::io

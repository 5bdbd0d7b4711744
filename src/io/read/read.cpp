// Reads the entries that follow a header, as a matrix or as a vector.

#include <algorithm>
#include <complex>
#include <string>
#include <string_view>

#include "io/host_memory.hpp"
#include "io/read/fields.hpp"
#include "io/read/header.hpp"
#include "io/read/line_reader.hpp"
#include "io/read/mirror_check.hpp"
#include "windrow/io.hpp"

namespace windrow::io {
namespace {

using Complex = std::complex<double>;

void report_progress(const ReadOptions& options, std::int64_t done, std::int64_t total) {
  constexpr std::int64_t interval = 1 << 16;
  if (options.progress && (done % interval == 0 || done == total)) options.progress(done, total);
}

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
    fields.expect_end(array ? "a real and an imaginary part"
                            : "two indices, a real and an imaginary part");
    return value;
  } else if (header.field == Field::pattern) {
    fields.expect_end("two indices, since the banner says pattern");
    return 1;
  } else {
    const double value = fields.real("value");
    fields.expect_end(array ? "one real value" : "two indices and one real value");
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
std::vector<T> read_vector_of(LineReader& lines, const Header& header, const ReadOptions& options) {
  if (header.layout == Layout::array && header.symmetry == Symmetry::general) {
    return read_values<T>(lines, header, options);
  }
  const HostCoo<T> A = read_matrix_of<T>(lines, header, options);
  std::vector<T> x = zeros<T>(A.rows * A.cols);
  // One of the two indices is always 0.
  for (std::size_t k = 0; k < A.values.size(); ++k)
    x[A.row_indices[k] + A.columns[k]] += A.values[k];
  return x;
}

/// A column saved as CSV may have a separator after each cell, and quotes around it.
std::string_view spreadsheet_cell(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(",; \t\r") + 1);
  const bool quoted = line.size() > 1 && line.starts_with('"') && line.ends_with('"');
  return quoted ? line.substr(1, line.size() - 2) : line;
}

/// With no header to check, the limits apply as the numbers arrive.
void check_room_for_more(const std::vector<double>& x, const LineReader& lines) {
  if (std::ssize(x) == max_dimension) {
    lines.refuse("there are more numbers than the limit of " + std::to_string(max_dimension));
  }
  if (x.size() < x.capacity()) return;
  const std::int64_t while_copying = std::ssize(x) + grown_capacity(std::ssize(x), 0);
  if (const auto shortage = memory_shortage(static_cast<double>(while_copying) * sizeof(double))) {
    lines.refuse("reading more than " + std::to_string(x.size()) + " numbers " + *shortage);
  }
}

/// Begins with the current line.
std::vector<double> read_plain_numbers(LineReader& lines, const ReadOptions& options) {
  std::vector<double> x;
  do {
    Fields fields(lines, spreadsheet_cell(lines.line()));
    check_room_for_more(x, lines);
    append(x, fields.real("value"));
    fields.expect_end("one number, since the file has no %%MatrixMarket banner");
    report_progress(options, std::ssize(x), 0);
  } while (lines.next_data_line());
  lines.finish();
  return x;
}

}  // namespace

AnyCoo read_matrix(const std::filesystem::path& path, const ReadOptions& options) {
  LineReader lines(path);
  if (!find_banner(lines)) {
    lines.fail("not a Matrix Market file: " + quote(lines.line()) +
               " comes before a banner such as '%%MatrixMarket matrix coordinate real general'");
  }
  const Header header = read_header(lines);
  if (header.field == Field::complex) return read_matrix_of<Complex>(lines, header, options);
  return read_matrix_of<double>(lines, header, options);
}

AnyVector read_vector(const std::filesystem::path& path, const ReadOptions& options) {
  LineReader lines(path);
  if (!find_banner(lines)) return read_plain_numbers(lines, options);
  const Header header = read_header(lines);
  if (header.rows != 1 && header.cols != 1) {
    lines.fail("expected a vector, with one column or one row, but this matrix is " +
               shape_of(header));
  }
  if (header.field == Field::complex) return read_vector_of<Complex>(lines, header, options);
  return read_vector_of<double>(lines, header, options);
}

}  // namespace windrow::io

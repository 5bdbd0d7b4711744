#include "io/read/header.hpp"

#include <algorithm>
#include <complex>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>

#include "io/host_memory.hpp"
#include "io/read/fields.hpp"
#include "io/read/text.hpp"

namespace windrow::io {
namespace {

/// Some collections write the banner with one '%'. A space after one '%' makes it a comment.
bool is_banner(std::string_view line) {
  const std::string start = lower_case(line.substr(0, 16));
  return start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket") ||
         start.starts_with("%% matrixmarket");
}

template <class Meaning>
struct Keyword {
  std::string_view word;
  Meaning meaning;
};

template <class Meaning>
Meaning keyword(LineReader& lines, Fields& fields, const char* what,
                std::initializer_list<Keyword<Meaning>> keywords) {
  const std::string_view word = fields.word(what);
  std::string known;
  for (const Keyword<Meaning>& candidate : keywords) {
    if (lower_case(word) == candidate.word) return candidate.meaning;
    known += (known.empty() ? "" : ", ") + std::string(candidate.word);
  }
  lines.fail(std::string("the ") + what + " " + quote(word) + " is not one of: " + known +
             typing_hint(word));
}

Header read_banner(LineReader& lines) {
  Fields fields(lines, lines.line().substr(lines.line().find_first_not_of('%')));
  keyword<bool>(lines, fields, "banner's first word", {{"matrixmarket", true}});
  keyword<bool>(lines, fields, "banner's object", {{"matrix", true}});

  Header header;
  header.layout = keyword<Layout>(lines, fields, "banner's layout",
                                  {{"coordinate", Layout::coordinate}, {"array", Layout::array}});
  header.field = keyword<Field>(lines, fields, "banner's field",
                                {{"real", Field::real},
                                 {"double", Field::real},
                                 {"integer", Field::real},
                                 {"unsigned-integer", Field::real},
                                 {"complex", Field::complex},
                                 {"pattern", Field::pattern}});
  header.symmetry = keyword<Symmetry>(lines, fields, "banner's symmetry",
                                      {{"general", Symmetry::general},
                                       {"symmetric", Symmetry::symmetric},
                                       {"skew-symmetric", Symmetry::skew},
                                       {"hermitian", Symmetry::hermitian}});
  fields.expect_end("%%MatrixMarket matrix, a layout, a field and a symmetry");

  if (header.layout == Layout::array && header.field == Field::pattern) {
    lines.fail("an array lists values, so its field cannot be pattern");
  }
  return header;
}

std::int64_t array_entries(const Header& header) {
  const std::int64_t n = header.rows;
  if (header.symmetry == Symmetry::general) return n * header.cols;
  return header.symmetry == Symmetry::skew ? n * (n - 1) / 2 : n * (n + 1) / 2;
}

void read_sizes(LineReader& lines, Header& header) {
  if (!lines.next_data_line()) lines.fail("the file ends before the line that gives its size");
  Fields fields(lines);
  header.rows = fields.integer("number of rows", 0, max_dimension);
  header.cols = fields.integer("number of columns", 0, max_dimension);
  if (header.layout == Layout::coordinate) {
    header.entries =
        fields.integer("number of entries", 0, std::numeric_limits<std::int64_t>::max());
    fields.expect_end("the numbers of rows, columns and entries");
  } else {
    header.entries = array_entries(header);
    fields.expect_end("the numbers of rows and columns of the array");
  }

  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    lines.fail("a matrix with a symmetry must be square, but this one is " + shape_of(header));
  }
}

double bytes_needed(const Header& header, const MemoryNeed& memory_need, double held_bytes) {
  const auto rows = static_cast<double>(header.rows);
  const auto cols = static_cast<double>(header.cols);
  const auto listed = static_cast<double>(header.entries);
  const double mirrored = header.symmetry == Symmetry::general ? 0 : std::max(listed - rows, 0.0);
  const bool is_complex = header.field == Field::complex;
  const double value_bytes = is_complex ? sizeof(std::complex<double>) : sizeof(double);
  // An array's values are held twice while they get their indices.
  const double twice = header.layout == Layout::array && std::min(rows, cols) > 1 ? listed : 0;
  const double reading = (listed + mirrored) * (2 * sizeof(std::int32_t) + value_bytes) +
                         twice * value_bytes + held_bytes;
  if (!memory_need) return reading + rows * sizeof(std::int64_t) + (rows + cols) * value_bytes;
  return std::max(reading, memory_need({rows, cols, listed + mirrored, is_complex}));
}

}  // namespace

std::string shape_of(const Header& header) {
  return std::to_string(header.rows) + " x " + std::to_string(header.cols);
}

std::optional<std::string> shortage_for(const Header& header, const MemoryNeed& memory_need,
                                        double held_bytes) {
  return memory_shortage(bytes_needed(header, memory_need, held_bytes));
}

bool find_banner(LineReader& lines) {
  while (lines.next_line()) {
    if (is_banner(lines.line())) return true;
    if (!is_comment(lines.line())) return false;
  }
  lines.fail(lines.line_number() == 0 ? "the file is empty"
                                      : "the file holds only blank lines and comments");
}

Header read_header(LineReader& lines, const MemoryNeed& memory_need) {
  Header header = read_banner(lines);
  read_sizes(lines, header);
  if (const auto shortage = shortage_for(header, memory_need)) {
    lines.refuse("a " + shape_of(header) + " matrix with " + std::to_string(header.entries) +
                 " entries " + *shortage);
  }
  return header;
}

}  // namespace windrow::io

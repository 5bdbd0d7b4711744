// Reads any bytes as a matrix and as a vector. They are refused with a printable message that names
// the file, or read as a plain reader reads them, and packing them changes neither.

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "fuzz/plain_reader.hpp"
#include "fuzz/require.hpp"
#include "io/pack.hpp"
#include "windrow/error.hpp"
#include "windrow/io.hpp"

namespace windrow::fuzz {
namespace {

/// Returns the path.
std::string save_in_memory(const std::string& bytes) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == ssize(bytes),
          "the input is saved");
  return "/proc/self/fd/" + std::to_string(file);
}

template <class Result>
std::optional<Result> attempt(Result (*read)(const std::filesystem::path&, const io::ReadOptions&),
                              const std::string& path) {
  try {
    return read(path, {});
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(error.code() == ErrorCode::bad_file, "a refusal is a bad_file", message);
    require(message.starts_with(path), "a refusal names the file", message);
    const auto printable = [](char c) { return c >= ' ' && c <= '~'; };
    require(message.size() < 2000 && std::all_of(message.begin(), message.end(), printable),
            "a refusal is one short, printable line", message);
    return std::nullopt;
  }
}

bool same(std::complex<double> a, std::complex<double> b) {
  const auto equal = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return equal(a.real(), b.real()) && equal(a.imag(), b.imag());
}

template <class T>
PlainMatrix entries_of(const io::HostCoo<T>& A) {
  require(A.row_indices.size() == A.values.size() && A.columns.size() == A.values.size(),
          "the arrays are equally long");
  PlainMatrix plain{A.rows, A.cols, {}};
  for (std::size_t k = 0; k < A.values.size(); ++k) {
    const PlainEntry entry{A.row_indices[k], A.columns[k], A.values[k]};
    require(entry.row >= 0 && entry.row < A.rows && entry.column >= 0 && entry.column < A.cols,
            "indices are in range");
    plain.entries.push_back(entry);
  }
  return plain;
}

std::optional<PlainMatrix> matrix_in(const std::string& path) {
  const std::optional<io::AnyCoo> A = attempt<io::AnyCoo>(io::read_matrix, path);
  if (!A) return std::nullopt;
  return std::visit([](const auto& coo) { return entries_of(coo); }, *A);
}

void require_same(const PlainMatrix& A, const PlainMatrix& B) {
  const auto equal = [](const PlainEntry& a, const PlainEntry& b) {
    return a.row == b.row && a.column == b.column && same(a.value, b.value);
  };
  require(A.rows == B.rows && A.cols == B.cols, "the shape is right");
  require(std::equal(A.entries.begin(), A.entries.end(), B.entries.begin(), B.entries.end(), equal),
          "the entries are right");
}

void require_same(const io::AnyVector& vector, const PlainMatrix& A) {
  std::vector<std::complex<double>> sums(A.rows * A.cols);
  for (const PlainEntry& entry : A.entries) sums.at(entry.row + entry.column) += entry.value;
  const auto is_right = [&](const auto& x) {
    return std::equal(x.begin(), x.end(), sums.begin(), sums.end(), same);
  };
  require(std::visit(is_right, vector), "the vector is right");
}

/// Every archive has a zero byte, and only bzip2 begins with a letter and may not.
bool is_surely_text(const std::string& bytes) {
  const std::string_view first_bytes_of_compression = "\x1F\x28\xFD";
  return !bytes.empty() && bytes.find('\0') == std::string::npos && bytes[0] != 'B' &&
         first_bytes_of_compression.find(bytes[0]) == std::string_view::npos;
}

/// In one of several ways. Packing is slow, so most inputs go without.
std::optional<std::string> packed(const std::string& text) {
  const std::size_t choice = std::hash<std::string>{}(text) % 64;
  const int filter = test::filters.at(choice % 4);
  if (choice < 4) return test::compress(filter, text);
  if (choice < 8) return test::tar({{"a/a_b.mtx", "x"}, {"a/a.mtx", text}}, filter);
  // The reader's buffer then ends somewhere in the text.
  if (choice == 8 && text.find('\n') != std::string::npos && text[0] == '%') {
    return std::string((1 << 20) - std::hash<std::string>{}(text) / 64 % text.size(), ' ') + "\n" +
           text;
  }
  return std::nullopt;
}

void check_reading(const std::string& bytes) {
  const std::string path = save_in_memory(bytes);
  const std::optional<PlainMatrix> A = matrix_in(path);
  // A few coordinates can stand for a vector of gigabytes.
  const bool is_small = !A || A->rows * A->cols <= 1 << 16;
  const auto x = is_small ? attempt<io::AnyVector>(io::read_vector, path) : std::nullopt;
  if (A && is_small) {
    require(x.has_value() == (A->rows == 1 || A->cols == 1), "one row or column is a vector");
    if (x) require_same(*x, *A);
  }
  if (!is_surely_text(bytes)) return;
  if (A) require_same(*A, read_plainly(bytes));
  if (x) require_same(*x, read_plainly(bytes));

  if (const std::optional<std::string> other = packed(bytes)) {
    const std::optional<PlainMatrix> B = matrix_in(save_in_memory(*other));
    require(A.has_value() == B.has_value(), "packing does not change whether a text is read");
    if (A) require_same(*A, *B);
  }
}

}  // namespace
}  // namespace windrow::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  windrow::fuzz::check_reading({data, size});
  return 0;
}

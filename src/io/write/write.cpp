// Writes vectors and sparse matrices in the format that a name calls for, and other text as it is.

#include <complex>
#include <concepts>
#include <cstring>
#include <string>

#include "io/write/file_name.hpp"
#include "io/write/npy_vector.hpp"
#include "io/write/text_writer.hpp"
#include "windrow/device.hpp"
#include "windrow/error.hpp"
#include "windrow/io.hpp"

namespace windrow::io {
namespace {

TextWriter open_for_text(const std::filesystem::path& path) {
  if (format_extension(path) == ".npy") {
    throw Error(ErrorCode::write_failed,
                path.string() + ": cannot write it: only a vector is written as .npy");
  }
  return TextWriter(path);
}

template <class T>
void write_banner(TextWriter& out, std::string_view layout) {
  out.line("%%MatrixMarket matrix", layout, std::floating_point<T> ? "real" : "complex", "general");
}

std::int64_t index_at(const IndexView& indices, std::int64_t k) {
  if (indices.index_bytes() == sizeof(std::int32_t)) {
    return static_cast<const std::int32_t*>(indices.data())[k];
  }
  // The caller's type may be long or long long.
  std::int64_t index = 0;
  std::memcpy(&index, static_cast<const char*>(indices.data()) + k * sizeof(index), sizeof(index));
  return index;
}

/// `row_of(k)` is called for each entry in turn, and counts from the view's base.
template <class View, class RowOf>
void write_coordinates(const std::filesystem::path& path, const View& A, std::int64_t entries,
                       RowOf row_of) {
  TextWriter out = open_for_text(path);
  write_banner<detail::Element<decltype(A.values)>>(out, "coordinate");
  out.line(A.rows, A.cols, entries);
  const std::int64_t shift = 1 - A.base;
  for (std::int64_t k = 0; k < entries; ++k) {
    out.line(row_of(k) + shift, index_at(A.columns, k) + shift, A.values.data()[k]);
  }
  out.commit();
}

}  // namespace

template <Value T>
void write_vector(const std::filesystem::path& path, VectorView<const T> x, std::int64_t count) {
  if (x.memory() == Memory::device) {
    throw Error(ErrorCode::wrong_memory, "write_vector: x is in GPU memory; copy it to the host");
  }
  if (x.size() < 0 || (x.size() > 0 && x.data() == nullptr)) {
    throw Error(ErrorCode::invalid_argument, "write_vector: x is null or has a negative size");
  }
  if (count < 1 || x.size() % count != 0) {
    throw Error(ErrorCode::invalid_argument, "write_vector: x has " + std::to_string(x.size()) +
                                                 " elements, which are not " +
                                                 std::to_string(count) + " vectors of one length");
  }
  if (format_extension(path) == ".npy") return write_npy_vector(path, x, count);
  TextWriter out(path);
  write_banner<T>(out, "array");
  out.line(x.size() / count, count);
  for (std::int64_t i = 0; i < x.size(); ++i) out.line(x.data()[i]);
  out.commit();
}

template <Value T>
void write_matrix(const std::filesystem::path& path, const CsrView<T>& A) {
  validate(Device::cpu(), A);
  const auto entries_before = [&](std::int64_t row) { return index_at(A.offsets, row) - A.base; };
  const std::int64_t entries = A.offsets.size() == 0 ? 0 : entries_before(A.rows);
  std::int64_t row = 0;
  write_coordinates(path, A, entries, [&](std::int64_t k) {
    while (entries_before(row + 1) <= k) ++row;
    return row + A.base;
  });
}

template <Value T>
void write_matrix(const std::filesystem::path& path, const CooView<T>& A) {
  validate(Device::cpu(), A);
  write_coordinates(path, A, A.values.size(),
                    [&](std::int64_t k) { return index_at(A.row_indices, k); });
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  TextWriter out = open_for_text(path);
  out.append(text);
  out.commit();
}

#define WINDROW_INSTANTIATE_WRITERS(T)                                                         \
  template void write_vector(const std::filesystem::path&, VectorView<const T>, std::int64_t); \
  template void write_matrix(const std::filesystem::path&, const CsrView<T>&);                 \
  template void write_matrix(const std::filesystem::path&, const CooView<T>&)

WINDROW_INSTANTIATE_WRITERS(float);
WINDROW_INSTANTIATE_WRITERS(double);
WINDROW_INSTANTIATE_WRITERS(std::complex<float>);
WINDROW_INSTANTIATE_WRITERS(std::complex<double>);

}  // namespace windrow::io

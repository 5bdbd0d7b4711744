#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/read/input_file.hpp"
#include "windrow/io.hpp"

namespace windrow::io {

/// One array in NumPy's .npy format, held as the file has it. Failures are thrown as ReadFailure.
class NpyArray {
 public:
  /// Reads only the header, so that the caller can refuse the size. `name` is for messages.
  NpyArray(InputFile& file, std::string name);
  /// Reads to the end of the file or of the archive's member.
  void read_elements(InputFile& file, const ReadOptions& options);

  std::size_t dimensions() const { return shape_.size(); }
  /// An axis that the array lacks has extent 1.
  std::int64_t extent(std::size_t axis) const { return axis < dimensions() ? shape_[axis] : 1; }
  std::int64_t size() const { return size_; }
  double bytes() const { return static_cast<double>(size_) * element_bytes_; }
  bool is_complex() const { return kind_ == 'c'; }

  /// Where element (i, j, k) lies, in C's or Fortran's order.
  std::int64_t position(std::int64_t i, std::int64_t j, std::int64_t k = 0) const {
    return is_fortran_ ? i + extent(0) * (j + extent(1) * k) : (i * extent(1) + j) * extent(2) + k;
  }

  template <class T>
  T value(std::int64_t position) const {
    const char* element = &bytes_[position * element_bytes_];
    if constexpr (std::same_as<T, double>) {
      return real_at(element);
    } else {
      return {real_at(element), real_at(element + part_bytes_)};
    }
  }
  /// It must be from `least` to `most`.
  std::int64_t integer(std::int64_t position, std::int64_t least, std::int64_t most) const;
  /// Of a string in ASCII.
  std::string text() const;

  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_for_shape(const std::string& expected) const;

 private:
  void read_exactly(InputFile& file, std::span<char> buffer) const;
  std::string read_dictionary(InputFile& file) const;
  void parse_type(std::string_view type);
  void parse_shape(std::string_view extents);
  std::uint64_t bits_at(const char* part) const;
  std::int64_t integer_at(const char* element) const;
  double real_at(const char* part) const;

  std::string name_;
  char kind_ = 0;  ///< NumPy's letter for it.
  int element_bytes_ = 0;
  int part_bytes_ = 0;  ///< Half of a complex element, or all of another.
  bool is_big_endian_ = false;
  bool is_fortran_ = false;
  std::vector<std::int64_t> shape_;
  std::int64_t size_ = 1;
  std::vector<char> bytes_;
};

}  // namespace windrow::io

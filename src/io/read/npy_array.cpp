#include "io/read/npy_array.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>
#include <utility>

#include "io/host_memory.hpp"
#include "io/npy_signature.hpp"
#include "io/read/limits.hpp"
#include "io/read/progress.hpp"
#include "io/read/read_failure.hpp"
#include "io/read/text.hpp"

namespace windrow::io {
namespace {

std::uint64_t unsigned_from(std::span<const char> bytes, bool is_big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

std::optional<std::string_view> text_between(std::string_view text, std::string_view opening,
                                             char closing) {
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + opening.size());
  const std::size_t end = text.find(closing);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(0, end);
}

}  // namespace

NpyArray::NpyArray(InputFile& file, std::string name) : name_(std::move(name)) {
  const std::string dictionary = read_dictionary(file);
  const auto has = [&](const char* text) { return dictionary.find(text) != std::string::npos; };
  if (has("'descr':[")) fail("has records with named fields; save one field with numpy.save");
  const auto type = text_between(dictionary, "'descr':'", '\'');
  const auto extents = text_between(dictionary, "'shape':(", ')');
  is_fortran_ = has("'fortran_order':True");
  if (!type || !extents || !(is_fortran_ || has("'fortran_order':False"))) {
    fail("has a damaged header: " + quote(dictionary));
  }
  parse_type(*type);
  parse_shape(*extents);
}

void NpyArray::read_exactly(InputFile& file, std::span<char> buffer) const {
  if (file.read(buffer) < buffer.size()) fail("is cut short in its header");
}

/// Python's text for it, without blanks and with single quotes.
std::string NpyArray::read_dictionary(InputFile& file) const {
  std::string start(npy_signature.size() + 2, 0);
  read_exactly(file, start);
  if (!start.starts_with(npy_signature)) fail("is not in NumPy's format");
  const char version = start[npy_signature.size()];
  if (version < 1 || version > 3 || start.back() != 0) {
    fail("is in a version of NumPy's format other than 1.0, 2.0 and 3.0");
  }
  std::string length_field(version == 1 ? 2 : 4, 0);
  read_exactly(file, length_field);
  const std::uint64_t length = unsigned_from(length_field, false);
  if (length > max_npy_header_bytes) {
    fail("has a header longer than the limit of " + std::to_string(max_npy_header_bytes) +
         " bytes");
  }
  std::string dictionary(length, 0);
  read_exactly(file, dictionary);
  std::erase_if(dictionary, [](char c) { return is_blank(c) || c == '\n'; });
  std::ranges::replace(dictionary, '"', '\'');
  return dictionary;
}

void NpyArray::parse_type(std::string_view type) {
  if (type.starts_with("|O")) {
    fail(
        "holds pickled Python objects; save a sparse matrix with scipy.sparse.save_npz, or "
        "numbers with numpy.save(name, numpy.asarray(x, dtype=float))");
  }
  // The last two are for the name of a sparse format.
  constexpr std::array<std::string_view, 15> known = {
      "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", "c8", "c16", "S3", "U3"};
  if (type.find_first_of("<>|") != 0 || std::ranges::count(known, type.substr(1)) == 0) {
    fail("has the type " + quote(type) +
         ", which Windrow does not read; convert it with astype(float) or astype(complex)");
  }
  is_big_endian_ = type[0] == '>';
  kind_ = type[1];
  std::from_chars(&type[2], type.data() + type.size(), element_bytes_);
  if (kind_ == 'U') element_bytes_ *= sizeof(char32_t);
  part_bytes_ = is_complex() ? element_bytes_ / 2 : element_bytes_;
}

void NpyArray::parse_shape(std::string_view extents) {
  for (std::string_view rest = extents; !rest.empty();) {
    std::string_view word = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    if (word.ends_with('L')) word.remove_suffix(1);  // Python 2's long integers.
    std::int64_t extent = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), extent);
    if (error != std::errc() || end != word.data() + word.size() || extent < 0 ||
        __builtin_mul_overflow(size_, extent, &size_)) {
      fail("has the impossible shape (" + excerpt(extents) + ")");
    }
    shape_.push_back(extent);
  }
}

void NpyArray::read_elements(InputFile& file, const ReadOptions& options) {
  const std::string declared = std::to_string(size_) + " elements that its header calls for";
  for (std::int64_t done = 0; done < size_;) {
    const std::int64_t start = done * element_bytes_;
    done = std::min(done + progress_interval, size_);
    const std::int64_t end = done * element_bytes_;
    if (std::cmp_less(bytes_.capacity(), end)) {
      reserve(bytes_, grown_capacity(end - 1, size_ * element_bytes_));
    }
    bytes_.resize(end);
    const auto filled = start + std::int64_t(file.read(std::span(bytes_).subspan(start)));
    if (filled < end) {
      fail("is cut short: it ends after " + std::to_string(filled / element_bytes_) + " of the " +
           declared);
    }
    report_progress(options, done, size_);
  }
  // Reaching the end also verifies a member's checksum.
  if (char more = 0; file.read({&more, 1}) > 0) {
    fail("is followed by more than the " + declared + "; save one array in a file");
  }
}

std::uint64_t NpyArray::bits_at(const char* part) const {
  return unsigned_from({part, part + part_bytes_}, is_big_endian_);
}

std::int64_t NpyArray::integer_at(const char* element) const {
  const int bits_to_fill_with_sign = kind_ == 'i' ? 64 - 8 * part_bytes_ : 0;
  return static_cast<std::int64_t>(bits_at(element) << bits_to_fill_with_sign) >>
         bits_to_fill_with_sign;
}

double NpyArray::real_at(const char* part) const {
  switch (kind_) {
    case 'b':
      return *part != 0 ? 1 : 0;
    case 'i':
      return static_cast<double>(integer_at(part));
    case 'u':
      return static_cast<double>(bits_at(part));
    case 'f':
    case 'c':
      if (part_bytes_ == sizeof(double)) return std::bit_cast<double>(bits_at(part));
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits_at(part)));
    default:
      fail("holds text; convert it with astype(float)");
  }
}

std::int64_t NpyArray::integer(std::int64_t position, std::int64_t least, std::int64_t most) const {
  if (kind_ != 'i' && kind_ != 'u') fail("must hold integers");
  const char* element = &bytes_[position * element_bytes_];
  const std::int64_t number = integer_at(element);
  const bool has_wrapped = kind_ == 'u' && number < 0;
  if (has_wrapped || number < least || number > most) {
    fail("has " + (has_wrapped ? std::to_string(bits_at(element)) : std::to_string(number)) +
         " at position " + std::to_string(position) + ", which is out of the range " +
         std::to_string(least) + " to " + std::to_string(most));
  }
  return number;
}

std::string NpyArray::text() const {
  if (size_ != 1) fail_for_shape("one string");
  std::string letters(bytes_.begin(), bytes_.end());
  std::erase(letters, '\0');
  return letters;
}

void NpyArray::fail(const std::string& cause) const { throw ReadFailure(name_ + " " + cause); }

void NpyArray::fail_for_shape(const std::string& expected) const {
  std::string extents;
  for (const std::int64_t extent : shape_) {
    extents += (extents.empty() ? "" : ", ") + std::to_string(extent);
  }
  fail("has the shape (" + excerpt(extents) + "), but should be " + expected);
}

}  // namespace windrow::io

#include "io/read/foreign_formats.hpp"

#include <array>
#include <cstddef>

#include "io/read/text.hpp"

namespace windrow::io {
namespace {

using namespace std::string_view_literals;

struct Format {
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view conversion = "convert it to Matrix Market, as with scipy.io.mmwrite";
constexpr Format matlab{"a MATLAB .mat file", conversion};
constexpr Format hdf5{"an HDF5 file", conversion};
constexpr Format petsc{"a PETSc binary file", conversion};
constexpr Format boeing{"a Harwell-Boeing or Rutherford-Boeing file", conversion};
constexpr Format utf16{"UTF-16 text", "save it as UTF-8 or ASCII"};
constexpr Format html{"an HTML page", "download the file that it links to"};
constexpr Format lfs{"a Git LFS pointer", "fetch the data with git lfs pull"};

struct Signature {
  std::string_view bytes;
  Format format;
};

// A PETSc file begins with the class id of a matrix or a vector, big-endian, in 32 or 64 bits.
constexpr std::array signatures = {
    Signature{"MATLAB 5.0 MAT-file", matlab},
    Signature{"MATLAB 7.3 MAT-file", matlab},
    Signature{"\x89HDF\r\n", hdf5},
    Signature{"\0\x12\x7B\x50"sv, petsc},
    Signature{"\0\x12\x7B\x4E"sv, petsc},
    Signature{"\0\0\0\0\0\x12\x7B\x50"sv, petsc},
    Signature{"\0\0\0\0\0\x12\x7B\x4E"sv, petsc},
    Signature{"\xFF\xFE", utf16},
    Signature{"\xFE\xFF", utf16},
    Signature{"%\0%\0M\0"sv, utf16},
    Signature{"\0%\0%\0M"sv, utf16},
    Signature{"<!DOCTYPE html", html},
    Signature{"<!doctype html", html},
    Signature{"<html", html},
    Signature{"version https://git-lfs", lfs},
};

/// The text from the start of a line, counted from 1.
std::string_view from_line(std::string_view text, int line) {
  for (; line > 1; --line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text;
}

/// These have no signature, but line 3 begins with a type such as "RUA", and line 4 with a Fortran
/// format.
bool is_boeing(std::string_view head) {
  const std::string type = lower_case(from_line(head, 3).substr(0, 4));
  const auto among = [](char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
  };
  return type.size() == 4 && among(type[0], "rcipq") && among(type[1], "suhzr") &&
         among(type[2], "ae") && type[3] == ' ' && from_line(head, 4).starts_with('(');
}

std::string describe(const Format& format) {
  return "this is " + std::string(format.name) + ", which Windrow does not read; " +
         std::string(format.advice);
}

}  // namespace

std::optional<std::string> describe_foreign_format(std::string_view head) {
  for (const Signature& signature : signatures) {
    if (head.starts_with(signature.bytes)) return describe(signature.format);
  }
  if (is_boeing(head)) return describe(boeing);
  return std::nullopt;
}

}  // namespace windrow::io

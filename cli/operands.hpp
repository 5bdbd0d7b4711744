#pragma once

// Turns what the user named into matrices and vectors.

#include <complex>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "commands.hpp"
#include "windrow/io.hpp"
#include "windrow/multiply.hpp"

namespace windrow::cli {

using Complex = std::complex<double>;
using HostMatrix = std::variant<io::HostCsr<double>, io::HostCoo<double>, io::HostCoo<Complex>>;
using AnyMatrix = std::variant<Matrix<double>, Matrix<Complex>>;

/// No file has that name, and it is a family's name or has the form "word:size", perhaps misspelt.
bool names_problem(const std::string& text);

/// Reads a file or generates a problem, unless the work on it would not fit in memory.
HostMatrix load_matrix(const std::string& name, const io::MemoryNeed& memory_need);
io::AnyVector load_vector(const char* role, const std::string& name);

/// It refuses a file with no column.
io::AnyVectors load_vectors(const char* role, const std::string& name);

inline AnyVectorView view_of(const io::AnyVectors& vectors) {
  return std::visit([](const auto& all) { return AnyVectorView(all); }, vectors.values);
}

inline bool is_complex(const io::AnyVector& vector) {
  return std::holds_alternative<std::vector<Complex>>(vector);
}

/// Refuses, as bad input, a vector whose length is not `needed`. `reason` follows a "but".
void check_length(const char* role, const std::string& name, const io::AnyVector& vector,
                  std::int64_t needed, const std::string& reason);

/// The same for each of several.
void check_length(const char* role, const std::string& name, const io::AnyVectors& vectors,
                  std::int64_t needed, const std::string& reason);

AnyMatrix build_matrix(const Device& device, const HostMatrix& host);

/// Calls `use` with A in the form asked for, as `multiply` and `prepare` take it.
template <class T, class Use>
void with_form(const Matrix<T>& A, Form form, const Use& use) {
  switch (form) {
    case Form::plain:
      return use(A);
    case Form::transposed:
      return use(transposed(A));
    case Form::conjugate_transposed:
      return use(conjugate_transposed(A));
  }
}

struct VectorLengths {
  std::int64_t x;
  std::int64_t y;
};

template <class T>
VectorLengths vector_lengths(const Matrix<T>& A, Form form) {
  if (form == Form::plain) return {.x = A.cols(), .y = A.rows()};
  return {.x = A.rows(), .y = A.cols()};
}

}  // namespace windrow::cli

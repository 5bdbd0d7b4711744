#pragma once

// Matrices that call for each encoding.

#include <complex>
#include <string>
#include <vector>

#include "support/test_matrix.hpp"

namespace windrow::test {

inline constexpr const char* all_encodings =
    "encodings=offsets+lists+diagonals+ranked+single+dictionary+uniform+mirrored";

/// Sorted, and in the widest type.
using Sample = TestMatrix<std::complex<double>>;

enum class Values {
  random,
  symmetric,
  hermitian,
  almost_hermitian,  ///< But for one entry in a thousand or so.
  constant,          ///< Along each diagonal.
  partly_constant,   ///< Not on the main diagonal, nor in the rows after the first 600.
  few,
  floats,
  varied,  ///< By turns, 128 rows with few values, with 400 floats, and with any.
};

Sample with_values(Sample pattern, Values kind);

/// Makes the diagonals next to the main one zero. Then adds what only a comparison of bits tells
/// apart: a -0 among those zeros, a mirrored pair of NaNs, and odd numbers in the first rows.
Sample with_special_values(Sample A);

/// Points on a grid of x by y by z nodes: 7 for each node, or with `corners` 27.
Sample stencil(int x, int y, int z, bool corners = false);
/// These diagonals, without one in `gap` of the entries off the main one, in symmetric places.
Sample banded(int rows, int cols, const std::vector<int>& offsets, int gap = 0);
/// Empties some of the first 400 rows, adds stray entries to others, and makes two rows long.
Sample with_odd_rows(const Sample& A);
/// Nodes with a few neighbours each, and one with very many.
Sample finite_elements(int unknowns);
/// Rows of uneven lengths, within `reach` of the diagonal.
Sample scattered(int rows, int reach);
/// Groups of rows whose columns only just fit 8 or 16 bits, or only just do not.
Sample spans_at_limits();
/// A few rows and a few columns hold most entries, and many columns none.
Sample power_law();
/// Rows of several pieces, some with consecutive columns.
Sample long_rows();

/// A real T takes the real parts.
template <class T, class Given>
TestMatrix<T> as_type(const TestMatrix<Given>& A) {
  TestMatrix<T> converted{A.rows, A.cols, {}};
  converted.entries.reserve(A.entries.size());
  for (const auto& [row, column, value] : A.entries) {
    if constexpr (is_complex<T>) {
      converted.entries.push_back({row, column, T(value)});
    } else {
      converted.entries.push_back({row, column, static_cast<T>(std::real(value))});
    }
  }
  return converted;
}

template <class T>
Matrix<T> from_csr(const Device& device, const TestMatrix<T>& A,
                   const MatrixOptions& options = {}) {
  return {device, CsrView<T>{A.rows, A.cols, A.offsets(), A.columns(), A.values()}, options};
}

/// Each encoding in use, in brackets, and then the kernels.
template <class T>
std::string describe(const Matrix<T>& A) {
  std::string text;
  for (const EncodingShare& share : encodings(A.device(), A).shares) text += "[" + share.name + "]";
  return text + A.statistics().kernels;
}

template <class T>
testing::AssertionResult uses(const Matrix<T>& A, const std::string& phrase) {
  const std::string text = describe(A);
  return testing::AssertionResult(text.find(phrase) != std::string::npos)
         << "looked for '" << phrase << "' in: " << text;
}

}  // namespace windrow::test

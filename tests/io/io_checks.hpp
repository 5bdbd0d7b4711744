#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "scratch_folder.hpp"
#include "windrow/error.hpp"
#include "windrow/io.hpp"

namespace windrow::test {

using Complex = std::complex<double>;
using Dense = std::vector<std::vector<Complex>>;

inline Dense dense(const io::AnyCoo& matrix) {
  return std::visit(
      [](const auto& A) {
        Dense rows(A.rows, std::vector<Complex>(A.cols));
        for (std::size_t k = 0; k < A.values.size(); ++k) {
          rows.at(A.row_indices[k]).at(A.columns[k]) += A.values[k];
        }
        return rows;
      },
      matrix);
}

inline io::HostCoo<double> read_real_matrix(const std::string& name) {
  return io::read_matrix<double>(name);
}

inline std::vector<double> read_real_vector(const std::string& name) {
  return io::read_vector<double>(name);
}

/// The message of the Error that `call` must throw, with `code`.
inline std::string error_of(ErrorCode code, const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "no error";
  return "";
}

inline std::string refusal_of(const std::string& name) {
  return error_of(ErrorCode::bad_file, [&] { io::read_matrix(name); });
}

}  // namespace windrow::test

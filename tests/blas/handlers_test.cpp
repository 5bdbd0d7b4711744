#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "blas/routines.hpp"
#include "windrow/export.h"

namespace {

std::string reports;

}  // namespace

extern "C" WINDROW_API void xerbla_(const char* name, const int* position, std::size_t length) {
  reports += "xerbla(" + std::string(name, length) + ", " + std::to_string(*position) + ")";
}

extern "C" WINDROW_API void cblas_xerbla(int position, const char* name, const char* /*format*/,
                                         ...) {
  reports += "cblas_xerbla(" + std::string(name) + ", " + std::to_string(position) + ")";
}

namespace windrow::test {
namespace {

/// What the handlers were told by `call(every input, y)`, which must leave y alone.
template <class Call>
std::string reports_of(const Call& call) {
  const Z two = 2;
  Z y = 7;
  call(&two, &y);
  EXPECT_EQ(y, Z(7));
  return std::exchange(reports, {});
}

TEST(BlasHandlers, HearOfTheFirstIllegalFortranArgument) {
  const auto call = [](const char* uplo, int n, int incx, int incy) {
    return reports_of(
        [&](const Z* in, Z* y) { zhpmv_(uplo, &n, in, in, in, &incx, in, y, &incy); });
  };
  EXPECT_EQ(call("?", -1, 0, 0), "xerbla(ZHPMV , 1)");
  EXPECT_EQ(call("U", -1, 0, 0), "xerbla(ZHPMV , 2)");
  EXPECT_EQ(call("u", 1, 0, 0), "xerbla(ZHPMV , 6)");
  EXPECT_EQ(call("Lower", 0, 1, 0), "xerbla(ZHPMV , 9)");
  EXPECT_EQ(call("l", 0, 1, 1), "");
}

TEST(BlasHandlers, ShareTheCArgumentsAsInTheReference) {
  const auto call = [](int layout, int uplo, int n, int incx, int incy) {
    return reports_of(
        [&](const Z* in, Z* y) { cblas_zhpmv(layout, uplo, n, in, in, in, incx, in, y, incy); });
  };
  EXPECT_EQ(call(0, 0, -1, 0, 0), "cblas_xerbla(cblas_zhpmv, 1)");
  EXPECT_EQ(call(row_major, 0, -1, 0, 0), "cblas_xerbla(cblas_zhpmv, 2)");
  EXPECT_EQ(call(row_major, upper, -1, 0, 0), "xerbla(ZHPMV , 2)");
  EXPECT_EQ(call(column_major, upper, 1, 0, 0), "xerbla(ZHPMV , 6)");
  EXPECT_EQ(call(column_major, lower, 1, 1, 0), "xerbla(ZHPMV , 9)");
}

}  // namespace
}  // namespace windrow::test

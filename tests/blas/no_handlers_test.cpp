// A program with no other BLAS, and no handlers of its own.

#include <gtest/gtest.h>

#include "blas/routines.hpp"

namespace windrow::test {
namespace {

TEST(BlasWithoutHandlers, PrintsTheErrorAndReturns) {
  const Z two = 2;
  const int one = 1;
  Z y = 7;
  testing::internal::CaptureStderr();
  zhpmv_("?", &one, &two, &two, &two, &one, &two, &y, &one);
  cblas_zhpmv(row_major, 0, 1, &two, &two, &two, 1, &two, &y, 1);
  cblas_zhpmv(row_major, upper, 1, &two, &two, &two, 1, &two, &y, 0);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "libwindrow_blas: parameter 1 of ZHPMV has an illegal value\n"
            "libwindrow_blas: parameter 2 of cblas_zhpmv has an illegal value\n"
            "libwindrow_blas: parameter 10 of cblas_zhpmv has an illegal value\n");
  EXPECT_EQ(y, Z(7));
}

}  // namespace
}  // namespace windrow::test

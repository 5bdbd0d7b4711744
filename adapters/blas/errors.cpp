#include "errors.hpp"

#include <cstddef>
#include <cstdio>
#include <cstring>

#include "windrow/export.h"

extern "C" {
WINDROW_API __attribute__((weak)) void xerbla_(const char* name, const int* position,
                                               std::size_t name_length);
WINDROW_API __attribute__((weak)) void cblas_xerbla(int position, const char* name,
                                                    const char* format, ...);
}

namespace windrow::blas {
namespace {

void print(const char* name, int position) {
  const auto length = static_cast<int>(std::strcspn(name, " "));
  std::fprintf(stderr, "libwindrow_blas: parameter %d of %.*s has an illegal value\n", position,
               length, name);
}

}  // namespace

void report_from_fortran(const Routine& routine, int position) {
  if (xerbla_ == nullptr) return print(routine.fortran_name, position);
  xerbla_(routine.fortran_name, &position, std::strlen(routine.fortran_name));
}

void report_from_c(const Routine& routine, int position, const char* message, int value) {
  if (cblas_xerbla == nullptr) return print(routine.c_name, position);
  cblas_xerbla(position, routine.c_name, message, value);
}

void report_passed_on(const Routine& routine, int position) {
  if (xerbla_ == nullptr) return report_from_c(routine, position + 1, "", 0);
  report_from_fortran(routine, position);
}

}  // namespace windrow::blas

#include "conformance/subject.hpp"

#include <memory>

namespace windrow::test {
namespace {

using Kind = Format::Kind;

std::vector<Format> formats() {
  return {
      {"csr", Kind::from_csr},
      {"csr_64_base_1_unsorted_rows", Kind::from_csr, "window=1,narrow=128,batch=4", true, 1},
      {"coo_base_1_wide", Kind::from_coo, "window=256,narrow=32,long_row=512,batch=16", false, 1},
      {"coo_64_pieces", Kind::from_coo, "window=32768,long_row=32,batch=8", true},
      {"transposed", Kind::transposed},
      {"conjugate_transposed", Kind::conjugate_transposed},
  };
}

/// `operand()` gives the matrix, and keeps alive whatever that borrows.
template <class T, class Operand>
Subject<T> subject_of(const Operand& operand) {
  return {[=](const Device& device, Scalar<T> alpha, In<T> x, Scalar<T> beta, Out<T> y) {
            multiply(device, alpha, operand(), x, beta, y);
          },
          [=](const Device& device, In<T> x, In<T> y, Out<T> z) {
            multiply_add(device, operand(), x, y, z);
          }};
}

template <class T, class Index>
Matrix<T> build_matrix(const Device& device, const Format& format, const TestMatrix<T>& given,
                       bool shifted) {
  const bool is_csr = format.kind == Kind::from_csr;
  const TestMatrix<T> A = is_csr ? given.by_rows() : given;
  const Placed<Index> of_rows(
      device,
      is_csr ? A.template offsets<Index>(format.base) : A.template row_indices<Index>(format.base),
      shifted);
  const Placed<Index> columns(device, A.template columns<Index>(format.base), shifted);
  const Placed<T> values(device, A.values(), shifted);
  if (is_csr) return {device, CsrView<T>{A.rows, A.cols, of_rows, columns, values, format.base}};
  return {device, CooView<T>{A.rows, A.cols, of_rows, columns, values, format.base}};
}

template <class T, class Index>
Subject<T> make_with(const Device& device, const Format& format, const TestMatrix<T>& A,
                     bool shifted) {
  const auto build = [&](const TestMatrix<T>& stored) {
    return std::make_shared<Matrix<T>>(build_matrix<T, Index>(device, format, stored, shifted));
  };
  if (format.kind == Kind::from_csr || format.kind == Kind::from_coo) {
    return subject_of<T>([matrix = build(A)]() -> const Matrix<T>& { return *matrix; });
  }
  const bool conjugate = format.kind == Kind::conjugate_transposed;
  return subject_of<T>([=, matrix = build(A.transposed(conjugate))] {
    return conjugate ? conjugate_transposed(*matrix) : transposed(*matrix);
  });
}

std::string name_of(const testing::TestParamInfo<Format>& info) { return info.param.name; }

}  // namespace

void PrintTo(const Format& format, std::ostream* out) { *out << format.name; }

template <class T>
Subject<T> make_subject(const Device& device, const Format& format, const TestMatrix<T>& A,
                        bool shifted) {
  return format.wide_indices ? make_with<T, std::int64_t>(device, format, A, shifted)
                             : make_with<T, std::int32_t>(device, format, A, shifted);
}

#define WINDROW_INSTANTIATE(T) \
  template Subject<T> make_subject(const Device&, const Format&, const TestMatrix<T>&, bool)
WINDROW_INSTANTIATE(float);
WINDROW_INSTANTIATE(double);
WINDROW_INSTANTIATE(std::complex<float>);
WINDROW_INSTANTIATE(std::complex<double>);

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(formats()), name_of);
INSTANTIATE_TEST_SUITE_P(, GpuConformance, testing::ValuesIn(formats()), name_of);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(GpuConformance);

}  // namespace windrow::test

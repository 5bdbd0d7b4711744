// windrow multiply: y = A x, to a file or to standard output.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "block_option.hpp"
#include "commands.hpp"
#include "memory_need.hpp"
#include "named_files.hpp"
#include "operands.hpp"
#include "windrow/windrow.hpp"

namespace windrow::cli {
namespace {

/// The product with A in the form and the storage asked for.
template <class T>
struct Product {
  VectorLengths lengths;
  std::function<void(In<T>, Out<T>)> apply;
};

template <class T>
Product<T> make_product(const Device& device, Matrix<T> A, const Request& request) {
  const VectorLengths lengths = vector_lengths(A, request.form);
  if (request.block) {
    const auto blocks = std::make_shared<BsrArrays<T, std::int64_t>>(
        to_blocks(device, std::move(A), *request.block));
    if (request.form == Form::plain) {
      return {lengths, [=](In<T> x, Out<T> y) { multiply(device, blocks->view(), x, y); }};
    }
    // Only a Matrix has a transpose.
    A = Matrix<T>(device, blocks->view());
  }
  const auto matrix = std::make_shared<Matrix<T>>(std::move(A));
  return {lengths, [=, form = request.form](In<T> x, Out<T> y) {
            with_form(*matrix, form, [&](const auto& formed) { multiply(device, formed, x, y); });
          }};
}

template <class T>
std::vector<T> product(const Device& device, const Product<T>& A, const std::vector<T>& host_x) {
  const Array<T> x(device, host_x);
  Array<T> y(device, A.lengths.y, uninitialized);
  A.apply(x, y);
  return y.to_host();
}

std::vector<Complex> product(const Device& device, const Product<Complex>& A,
                             const std::vector<double>& x) {
  return product(device, A, std::vector<Complex>(x.begin(), x.end()));
}

/// Two real products, which spares a complex copy of the matrix.
std::vector<Complex> product(const Device& device, const Product<double>& A,
                             const std::vector<Complex>& x) {
  const auto product_of = [&](auto part_of) {
    std::vector<double> part(x.size());
    std::transform(x.begin(), x.end(), part.begin(), part_of);
    return product(device, A, part);
  };
  const std::vector<double> real = product_of([](Complex z) { return z.real(); });
  const std::vector<double> imaginary = product_of([](Complex z) { return z.imag(); });

  std::vector<Complex> y(real.size());
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = {real[i], imaginary[i]};
  return y;
}

template <class T>
void check_x(const Request& request, const Matrix<T>& A, const io::AnyVector& x) {
  const std::int64_t needed = vector_lengths(A, request.form).x;
  check_length(
      "x", *request.vector, x, needed,
      fmt::format("A ({}) is {} x {}, so the {}product needs length {}", request.matrix, A.rows(),
                  A.cols(), request.form == Form::plain ? "" : "transposed ", needed));
}

}  // namespace

ExitStatus run_multiply(const Device& device, const Request& request) {
  const std::string output = request.output.value_or("-");
  prepare_files({{"A", request.matrix}, {"x", request.vector}}, {{"y", output}});
  // The matrix comes last, so that a mistake elsewhere does not wait for a long read.
  io::AnyVector any_x = request.vector ? load_vector("x", *request.vector) : std::vector<double>{};
  const io::MemoryNeed memory = memory_to_multiply(device, request, is_complex(any_x));
  AnyMatrix any_A = build_matrix(device, load_matrix(request.matrix, memory));

  std::visit(
      [&](auto& A, auto& x) {
        if (request.vector) {
          check_x(request, A, any_x);
        } else {
          x.assign(vector_lengths(A, request.form).x, 1);
        }
        io::write_vector(output, product(device, make_product(device, std::move(A), request), x));
      },
      any_A, any_x);
  return done;
}

}  // namespace windrow::cli

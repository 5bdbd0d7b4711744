// windrow multiply: y = A x, to a file or to standard output.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "operands.hpp"
#include "windrow/windrow.hpp"

namespace windrow::cli {
namespace {

/// A in the form and the storage asked for.
template <class T>
struct Operator {
  VectorLengths lengths;
  std::function<void(In<T>, Out<T>)> apply;
};

template <class T>
BsrArrays<T, std::int64_t> to_blocks(const Device& device, Matrix<T> A, BlockShape shape) {
  const auto csr = to_csr<std::int64_t>(device, Matrix<T>(std::move(A)));
  try {
    return to_bsr<std::int64_t>(device, csr.view(), shape);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("--block {}x{} fills A with more zeros than fit; try smaller blocks ({})",
                    shape.rows, shape.cols, error.what()));
  }
}

template <class T>
Operator<T> make_operator(const Device& device, Matrix<T> A, const Request& request) {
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
std::vector<T> product(const Device& device, const Operator<T>& A, const std::vector<T>& host_x) {
  const Array<T> x(device, host_x);
  Array<T> y(device, A.lengths.y, uninitialized);
  A.apply(x, y);
  return y.to_host();
}

std::vector<Complex> product(const Device& device, const Operator<Complex>& A,
                             const std::vector<double>& x) {
  return product(device, A, std::vector<Complex>(x.begin(), x.end()));
}

/// Two real products, which spares a complex copy of the matrix.
std::vector<Complex> product(const Device& device, const Operator<double>& A,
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
void check_length(const Request& request, const Matrix<T>& A, std::int64_t length) {
  const std::int64_t needed = vector_lengths(A, request.form).x;
  if (length == needed) return;
  throw Error(ErrorCode::invalid_argument,
              fmt::format("x ({}) has length {}, but A ({}) is {} x {}, so the {}product needs "
                          "length {}",
                          *request.vector, length, request.matrix, A.rows(), A.cols(),
                          request.form == Form::plain ? "" : "transposed ", needed));
}

}  // namespace

void run_multiply(const Device& device, const Request& request) {
  if (request.matrix == "-" && request.vector == "-") {
    throw Error(ErrorCode::invalid_argument, "A and x cannot both come from standard input");
  }
  // The matrix comes last, so that a mistake elsewhere does not wait for a long read.
  io::check_writable(request.output);
  io::AnyVector any_x = request.vector ? load_vector(*request.vector) : std::vector<double>{};
  AnyMatrix any_A = build_matrix(device, load_matrix(request.matrix));

  std::visit(
      [&](auto& A, auto& x) {
        if (request.vector) {
          check_length(request, A, std::ssize(x));
        } else {
          x.assign(vector_lengths(A, request.form).x, 1);
        }
        io::write_vector(request.output,
                         product(device, make_operator(device, std::move(A), request), x));
      },
      any_A, any_x);
}

}  // namespace windrow::cli

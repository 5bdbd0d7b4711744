// windrow multiply: y = A x, to a file or to standard output.

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "commands.hpp"
#include "operands.hpp"
#include "windrow/windrow.hpp"

namespace windrow::cli {
namespace {

template <class T>
std::vector<T> product(const Device& device, const Matrix<T>& A, Form form,
                       const std::vector<T>& host_x) {
  const Array<T> x(device, host_x);
  Array<T> y(device, vector_lengths(A, form).y, uninitialized);
  with_form(A, form, [&](const auto& formed) { multiply(device, formed, x, y); });
  return y.to_host();
}

std::vector<Complex> product(const Device& device, const Matrix<Complex>& A, Form form,
                             const std::vector<double>& x) {
  return product(device, A, form, std::vector<Complex>(x.begin(), x.end()));
}

/// Two real products, which spares a complex copy of the matrix.
std::vector<Complex> product(const Device& device, const Matrix<double>& A, Form form,
                             const std::vector<Complex>& x) {
  const auto product_of = [&](auto part_of) {
    std::vector<double> part(x.size());
    std::transform(x.begin(), x.end(), part.begin(), part_of);
    return product(device, A, form, part);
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
  const AnyMatrix any_A = build_matrix(device, load_matrix(request.matrix));

  std::visit(
      [&](const auto& A, auto& x) {
        if (request.vector) {
          check_length(request, A, std::ssize(x));
        } else {
          x.assign(vector_lengths(A, request.form).x, 1);
        }
        io::write_vector(request.output, product(device, A, request.form, x));
      },
      any_A, any_x);
}

}  // namespace windrow::cli

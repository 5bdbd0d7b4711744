// The port: first call by call, and then with Windrow's own solver.

#include <cmath>
#include <windrow/windrow.hpp>

#include "cg.hpp"

namespace wr = windrow;

namespace {

wr::CsrView<double> csr_of(const System& s) {
  return {s.n, s.n, wr::device_view(s.offsets, s.n + 1), wr::device_view(s.columns, s.entries),
          wr::device_view(s.values, s.entries)};
}

}  // namespace

int cg_with_windrow_calls(const System& s, cudaStream_t stream) {
  const wr::Device device = wr::Device::cuda(0, stream);
  const wr::Matrix<double> A{device, csr_of(s)};
  const auto b = wr::device_view(s.b, s.n);
  const auto x = wr::device_view(s.x, s.n);

  wr::Array<double> r{device, b};
  wr::multiply(device, -1, A, x, 1, r);
  wr::Array<double> p{device, r};
  wr::Array<double> q{device, s.n};
  const double b_norm = wr::norm(device, b);
  double rho = wr::dot(device, r, r);

  int iterations = 0;
  for (; iterations < max_iterations && std::sqrt(rho) > rtol * b_norm; ++iterations) {
    wr::multiply(device, A, p, q);
    const double alpha = rho / wr::dot(device, p, q);
    wr::linear_sum(device, alpha, p, 1, x, x);
    wr::linear_sum(device, -alpha, q, 1, r, r);
    const double old_rho = rho;
    rho = wr::dot(device, r, r);
    wr::linear_sum(device, 1, r, rho / old_rho, p, p);
  }
  device.synchronize();
  return iterations;
}

int cg_with_windrow_solver(const System& s, cudaStream_t stream) {
  const wr::Device device = wr::Device::cuda(0, stream);
  const wr::Matrix<double> A{device, csr_of(s)};
  const wr::SolveReport report =
      wr::cg(device, A, wr::device_view(s.b, s.n), wr::device_view(s.x, s.n),
             {.rtol = rtol, .max_iterations = max_iterations});
  return static_cast<int>(report.iterations);
}

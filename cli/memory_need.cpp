#include "memory_need.hpp"

#include <algorithm>

namespace windrow::cli {
namespace {

using Source = io::MatrixSize::Source;

/// What a command holds at one time, once A is built.
struct Holdings {
  /// With A itself. Converting A to blocks or to its transpose passes through CSR.
  int copies_of_A = 1;
  double host_bytes = 0;
  double device_bytes = 0;
};

double value_bytes(bool is_complex) { return is_complex ? 16 : 8; }
double csr_entry_bytes(const io::MatrixSize& A) { return value_bytes(A.is_complex) + 4; }

/// A layout with its padding. Constant diagonals take next to nothing.
double layout_bytes(const io::MatrixSize& A) {
  const double map_for_updates = A.source == Source::file ? 4 : 0;
  const double entry = A.source == Source::constant_stencil ? 1 : csr_entry_bytes(A) + 2;
  return A.entries * (entry + map_for_updates) + A.rows * 10;
}

double peak(const Device& device, const io::MatrixSize& A, const Holdings& held) {
  const bool is_file = A.source == Source::file;
  const double csr = A.entries * csr_entry_bytes(A) + A.rows * 8;
  const double input = is_file ? A.entries * (csr_entry_bytes(A) + 4) : csr;
  if (device.kind() != DeviceKind::cpu) return input + held.host_bytes;

  const double sorting = is_file ? A.entries * 31 + A.rows * 17 : 0;
  const double building = input + std::max(sorting, layout_bytes(A));
  const double working = layout_bytes(A) + (held.copies_of_A - 1) * csr + held.device_bytes;
  return std::max(building, working + held.host_bytes);
}

int copies_for(const Request& request) {
  return request.block || request.form != Form::plain ? 4 : 1;
}

/// Those of the method, with b, x and the x that it started from.
double vectors_of(Method method, const SolveSettings& settings) {
  const int bases = settings.preconditioning == "amg" ? 2 : 1;
  if (method == Method::gmres) return bases * static_cast<double>(settings.gmres.restart) + 8;
  return method == Method::cg ? 9 : 13;
}

}  // namespace

io::MemoryNeed memory_to_describe(const Device& device) {
  return [=](const io::MatrixSize& A) { return peak(device, A, {}); };
}

io::MemoryNeed memory_to_multiply(const Device& device, const Request& request,
                                  bool has_complex_vector) {
  return [=](const io::MatrixSize& A) {
    const double vectors = (A.rows + A.cols) * value_bytes(A.is_complex || has_complex_vector);
    const double real_x = A.is_complex ? std::max(A.rows, A.cols) * 8 : 0;
    const double transposed_rows = request.form == Form::plain ? 0 : A.cols * 10;
    return peak(device, A, {copies_for(request), vectors + real_x, vectors + transposed_rows});
  };
}

io::MemoryNeed memory_to_solve(const Device& device, const Request& request, Method method,
                               bool has_complex_vector) {
  return [=](const io::MatrixSize& A) {
    const double vector = A.rows * value_bytes(A.is_complex || has_complex_vector);
    const bool has_block_jacobi = request.block && request.solver.preconditioning == "block-jacobi";
    // Block Jacobi peaks at three times the size of its blocks.
    const double preconditioner =
        has_block_jacobi ? 3 * static_cast<double>(request.block->rows) + 2 : 1;
    const double given = (request.guess ? 2 : 1) * vector;
    // Choosing a method looks at a copy of A.
    const int copies = std::max(copies_for(request), request.solver.method ? 1 : 3);
    const double solving = (vectors_of(method, request.solver) + preconditioner) * vector;
    // Multigrid peaks in its set-up, and keeps about half of that.
    const double multigrid = request.solver.preconditioning == "amg"
                                 ? 3 * A.entries * csr_entry_bytes(A) + 8 * vector
                                 : 0;
    return std::max({peak(device, A, {copies, given}),
                     peak(device, A, {1, given, multigrid + 2 * vector}),
                     peak(device, A, {1, given + vector, solving + multigrid / 2})});
  };
}

io::MemoryNeed memory_to_bench(const Device& device, const Request& request) {
  return [=](const io::MatrixSize& A) {
    const double vectors = (A.rows + A.cols) * value_bytes(A.is_complex);
    const double bandwidth_test = std::max(512, 32 * device.threads()) * double{1 << 20};
    return peak(device, A, {copies_for(request) + 1, vectors / 2, vectors + bandwidth_test});
  };
}

}  // namespace windrow::cli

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

double csr_bytes(const io::MatrixSize& A) { return A.entries * csr_entry_bytes(A) + A.rows * 8; }
double input_bytes(const io::MatrixSize& A) {
  return A.source == Source::file ? A.entries * (csr_entry_bytes(A) + 4) : csr_bytes(A);
}

double peak(const Device& device, const io::MatrixSize& A, const Holdings& held) {
  const bool is_file = A.source == Source::file;
  const double csr = csr_bytes(A);
  const double input = input_bytes(A);
  if (device.kind() != DeviceKind::cpu) return input + held.host_bytes;

  const double sorting = is_file ? A.entries * 31 + A.rows * 17 : 0;
  const double building = input + std::max(sorting, layout_bytes(A));
  const double working = layout_bytes(A) + (held.copies_of_A - 1) * csr + held.device_bytes;
  return std::max(building, working + held.host_bytes);
}

int copies_for(const Request& request) {
  return request.block || request.form != Form::plain ? 4 : 1;
}

bool may_make_strong_factors(const AutoOptions& choices) {
  return !choices.preconditioner || choices.preconditioner_options.drop_tolerance;
}

/// Those of the method, with b and x.
double vectors_of(const AutoOptions& choices) {
  const Method method = choices.method.value_or(Method::bicgstab);
  const int bases = choices.preconditioner.value_or("amg") == "amg" ? 2 : 1;
  if (method == Method::gmres) return bases * static_cast<double>(choices.gmres.restart) + 7;
  return method == Method::cg ? 8 : 12;
}

/// At its peak, if multigrid coarsens as usual, and factors are no larger than A.
double set_up_bytes(const io::MatrixSize& A, const AutoOptions& choices, double vector) {
  const double entries = A.entries * csr_entry_bytes(A);
  if (may_make_strong_factors(choices)) return 5 * entries + 8 * vector + 130 * A.rows;
  if (choices.preconditioner == "ilu") return 4 * entries + 8 * vector + 60 * A.rows;
  return choices.preconditioner == "amg" ? 4 * entries + 8 * vector : 0;
}

}  // namespace

io::MemoryNeed memory_to_describe(const Device& device) {
  // The file's entries are kept for the plot, and planning a solve looks at a copy of A.
  return [=](const io::MatrixSize& A) {
    const double renumbering = A.rows == A.cols ? A.rows * 50 : 0;
    return peak(device, A, {3, input_bytes(A), A.rows * 10 + renumbering});
  };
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

io::MemoryNeed memory_to_solve(const Device& device, const Request& request,
                               bool has_complex_vector) {
  return [=](const io::MatrixSize& A) {
    const AutoOptions& choices = request.solver.choices;
    const double vector = A.rows * value_bytes(A.is_complex || has_complex_vector);
    // Block Jacobi peaks at three times the size of its blocks.
    const double block_size = request.block ? static_cast<double>(request.block->rows) : 3;
    const double preconditioner = choices.preconditioner == "block-jacobi" ? 3 * block_size + 2 : 1;
    const double all = static_cast<double>(request.solver.columns) * vector;
    const double given = (request.guess ? 2 : 1) * all;
    // Every solve first looks at a copy of A.
    const int copies = std::max(copies_for(request), 2);
    // Columns in lockstep have vectors of their own, which products copy to lie side by side.
    const auto together =
        static_cast<double>(std::min(request.solver.columns, request.solver.columns_together));
    const double of_method = vectors_of(choices) - 1;
    const double solving =
        (together * of_method + (together > 1 ? 40 : 0) + preconditioner) * vector + 2 * all;
    // A set-up keeps about half of its peak.
    const double set_up = set_up_bytes(A, choices, vector);
    return std::max({peak(device, A, {copies, given, vector + 2 * all}),
                     peak(device, A, {1, given, set_up + 2 * all}),
                     peak(device, A, {1, given + all, solving + set_up / 2})});
  };
}

void fit_choices_to_memory(const Device& device, const io::MatrixSize& A, bool has_complex_vector,
                           Request& request) {
  AutoOptions& choices = request.solver.choices;
  const auto room_with = [&](std::optional<Method> method) {
    Request other = request;
    other.solver.choices.method = method;
    return io::usable_memory() - memory_to_solve(device, other, has_complex_vector)(A);
  };
  if (room_with(choices.method.value_or(Method::gmres)) < 0) request.solver.columns_together = 1;
  if (!choices.preconditioner && room_with(choices.method) < 0) choices.preconditioner = "jacobi";
  while (!choices.method && choices.gmres.restart > 1 && room_with(Method::gmres) < 0)
    choices.gmres.restart /= 2;

  // A renumbered copy of A peaks at twice its size.
  if (room_with(choices.method) < 2 * csr_bytes(A)) request.solver.renumbers = false;

  // Factors with a drop tolerance grow on the host, and are then copied.
  const double fitting = room_with(choices.method) / (3 * csr_entry_bytes(A));
  if (may_make_strong_factors(choices) &&
      fitting < PreconditionerOptions::usual_most_entries(A.entries))
    choices.preconditioner_options.max_fill = 1 + std::max(fitting, 0.0) / std::max(A.entries, 1.0);
}

io::MemoryNeed memory_to_bench(const Device& device, const Request& request) {
  return [=](const io::MatrixSize& A) {
    const double vectors = (A.rows + A.cols) * value_bytes(A.is_complex);
    const double bandwidth_test = std::max(512, 32 * device.threads()) * double{1 << 20};
    return peak(device, A, {copies_for(request) + 1, vectors / 2, vectors + bandwidth_test});
  };
}

}  // namespace windrow::cli

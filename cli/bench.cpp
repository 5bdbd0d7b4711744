// windrow bench: how fast the product is on the user's matrix, against the memory's own speed.

#include <fmt/format.h>

#include <concepts>
#include <optional>
#include <random>
#include <vector>

#include "commands.hpp"
#include "operands.hpp"
#include "report.hpp"
#include "timing.hpp"
#include "windrow/windrow.hpp"

namespace windrow::cli {
namespace {

/// The last-level cache of a large CPU or GPU.
constexpr std::int64_t large_cache_bytes = 256'000'000;

struct Measurement {
  double product_seconds = 0;
  double setup_seconds = 0;
  std::int64_t bytes = 0;
  double read_bandwidth = 0;
};

/// Zeros and repeated values can be faster than real data.
template <class T>
std::vector<T> random_vector(std::int64_t size) {
  std::mt19937_64 engine;
  std::uniform_real_distribution<double> uniform(0.5, 1.5);
  std::vector<T> x(size);
  for (T& element : x) {
    element = uniform(engine);
    if constexpr (std::same_as<T, Complex>) element.imag(uniform(engine));
  }
  return x;
}

/// CSR with 32-bit indices, x and y, each moved once. It does not depend on the layout, so rates
/// compare between releases and libraries.
template <class T>
std::int64_t csr_product_bytes(const Matrix<T>& A) {
  constexpr std::int64_t index = sizeof(std::int32_t);
  constexpr std::int64_t value = sizeof(T);
  return A.entries() * (index + value) + A.rows() * index + (A.rows() + A.cols()) * value;
}

template <class T>
double time_product(const Device& device, const Matrix<T>& A, Form form) {
  const VectorLengths lengths = vector_lengths(A, form);
  const Array<T> x(device, random_vector<T>(lengths.x));
  Array<T> y(device, lengths.y);
  double seconds = 0;
  with_form(A, form, [&](const auto& formed) {
    seconds = median_seconds(device, [&] { multiply(device, formed, x, y); });
  });
  return seconds;
}

/// Everything that comes before a warm product.
AnyMatrix set_up(const Device& device, const HostMatrix& host, Form form) {
  AnyMatrix matrix = build_matrix(device, host);
  std::visit(
      [&](const auto& A) {
        with_form(A, form, [&](const auto& formed) { prepare(device, formed); });
      },
      matrix);
  return matrix;
}

std::string formula(Form form) {
  if (form == Form::plain) return "y = A x";
  return form == Form::transposed ? "y = A^T x" : "y = A^H x";
}

Report describe_speed(const Measurement& m, Form form) {
  const double rate = static_cast<double>(m.bytes) / m.product_seconds;
  const double share = rate / m.read_bandwidth;
  const double setup_products = m.setup_seconds / m.product_seconds;
  const bool may_fit_in_cache = m.bytes <= large_cache_bytes;
  return {
      {"product", formula(form), "Product"},
      {"product_us", m.product_seconds * 1e6, "Time", format_seconds(m.product_seconds)},
      {"bytes", m.bytes, "Data",
       format_bytes(static_cast<double>(m.bytes)) + " as CSR, with x and y"},
      {"gb_per_s", rate / 1e9, "Rate", fmt::format("{:.1f} GB/s", rate / 1e9)},
      {"read_bandwidth_gb_per_s", m.read_bandwidth / 1e9},
      {"bandwidth_share", share, "Share",
       fmt::format("{:.0f}% of the {:.1f} GB/s measured for reading main memory", 100 * share,
                   m.read_bandwidth / 1e9)},
      {"setup_ms", m.setup_seconds * 1e3, "Set-up",
       fmt::format("{:.2f} ms, the time of {:.1f} products", m.setup_seconds * 1e3,
                   setup_products)},
      {"setup_products", setup_products},
      {"may_fit_in_cache", may_fit_in_cache, may_fit_in_cache ? "Note" : "",
       "this matrix is small enough to fit in a large cache, so its share can pass 100%"},
  };
}

}  // namespace

void run_bench(const Device& device, const Request& request) {
  const HostMatrix host = load_matrix(request.matrix);
  Measurement measured{.read_bandwidth = device.measure_read_bandwidth()};

  // The first set-up in a process also starts threads and loads kernels, so the second is timed.
  set_up(device, host, request.form);
  device.synchronize();
  std::optional<AnyMatrix> matrix;
  measured.setup_seconds = seconds_of(device, [&] { matrix = set_up(device, host, request.form); });

  std::visit(
      [&](const auto& A) {
        measured.product_seconds = time_product(device, A, request.form);
        measured.bytes = csr_product_bytes(A);
      },
      *matrix);

  Report report = describe(device, request, *matrix);
  const Report speed = describe_speed(measured, request.form);
  report.insert(report.end(), speed.begin(), speed.end());
  print(report, request.json);
}

}  // namespace windrow::cli
